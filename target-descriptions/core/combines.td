// Simplifications that hold on every target. Most clean up after legalization, since the input is usually optimized.
//
// The constant operand of a commutative node or a comparison is always the second. No rule changes a float result.

// The bits of a value that may be 1.
defvar OnesOfA = (and (xor (known_zero $a), -1), (low_mask (bit_width $a)));
defvar AIsNonNegative = (less (active_bits $a), (bit_width $a));
defvar UnsignedC = (unsigned $c);

//===--- Neutral and absorbing operands ---===//

foreach node = [add, sub, or, xor, shl, srl, sra] in
  def node # _zero : Combine<(node $a, 0), (value $a)>;
foreach node = [mul, mulhu, mulhs] in
  def node # _zero : Combine<(node $a, 0), (const 0)>;
foreach node = [shl, srl, sra] in
  def node # _of_zero : Combine<(node 0, $a), (const 0)>;
foreach node = [and, or, umin, umax, smin, smax] in
  def node # _self : Combine<(node $a, $a), (value $a)>;
foreach node = [sub, xor] in
  def node # _self : Combine<(node $a, $a), (const 0)>;
def or_ones : Combine<(or $a, -1), (const -1)>;
def mul_minus_one : Combine<(mul $a, -1), (sub 0, $a)>;
def mul_power_of_two : Combine<(mul $a, imm:$c), (shl $a, (const (log2 UnsignedC))), [(is_power_of_two UnsignedC)]>;
def add_of_negation : Combine<(add $a, (sub 0, $b)), (sub $a, $b)>;

//===--- Known bits ---===//

def and_keeps_all : Combine<(and $a, imm:$c), (value $a), [(equal (and OnesOfA, (xor $c, -1)), 0)]>;
def and_keeps_none : Combine<(and $a, imm:$c), (const 0), [(equal (and OnesOfA, $c), 0)]>;
def srl_keeps_none : Combine<(srl $a, imm:$c), (const 0), [(at_most (active_bits $a), $c)]>;
def sra_of_non_negative : Combine<(sra $a, $b), (srl $a, $b), [AIsNonNegative]>;
def sext_of_non_negative : Combine<(sext $a), (zext $a), [AIsNonNegative]>;
def sext_inreg_of_non_negative : Combine<(sext_inreg $a, imm:$c), (value $a), [(less (active_bits $a), $c)]>;

//===--- Chains of constants ---===//

foreach node = [and, or, xor] in
  def node # _twice : Combine<(node (node $a, imm:$b), imm:$c), (node $a, (const (node $b, $c)))>;
// A sum that is known not to wrap is kept, since an address can still take its constant.
def add_twice : Combine<(add:$n (add $a, imm:$b), imm:$c), (add $a, (const (add $b, $c))),
                        [(none_of (no_signed_wrap $n), (no_unsigned_wrap $n))]>;
foreach node = [shl, srl, sra] in
  def node # _twice : Combine<(node (node $a, imm:$b), imm:$c), (node $a, (const (add $b, $c))),
                              [(at_most 0, (or $b, $c)), (less (add $b, $c), (bit_width $a))]>;
def shl_of_mul : Combine<(shl (mul $a, imm:$b), imm:$c), (mul $a, (const (shl $b, $c)))>;
def mul_of_shl : Combine<(mul (shl $a, imm:$b), imm:$c), (mul $a, (const (shl $c, $b)))>;
def mul_twice : Combine<(mul (mul $a, imm:$b), imm:$c), (mul $a, (const (mul $b, $c)))>;

//===--- Extensions and truncations ---===//

def zext_twice : Combine<(zext (zext $a)), (zext $a)>;
def sext_twice : Combine<(sext (sext $a)), (sext $a)>;
def trunc_twice : Combine<(trunc (trunc $a)), (trunc $a)>;

// Between equal widths these make nothing.
foreach extend = [zext, sext] in {
  def trunc_undoes_ # extend : Combine<(trunc:$n (extend $a)), (trunc $a), [(at_most (bit_width $n), (bit_width $a))]>;
  def trunc_shortens_ # extend : Combine<(trunc:$n (extend $a)), (extend $a), [(less (bit_width $a), (bit_width $n))]>;
}
def zext_of_trunc : Combine<(zext (trunc:$n $a)), (and $a, (const (low_mask (bit_width $n))))>;

def sext_inreg_of_mask : Combine<(sext_inreg (and $a, imm:$b), imm:$c), (sext_inreg $a, $c),
                                 [(equal (and $b, (low_mask $c)), (low_mask $c))]>;
def sext_inreg_twice : Combine<(sext_inreg (sext_inreg:$n $a, imm:$b), imm:$c), (value $n), [(at_most $b, $c)]>;
def mask_of_sext_inreg : Combine<(and (sext_inreg $a, imm:$b), imm:$c), (and $a, $c), [(fits_unsigned $c, $b)]>;

//===--- Conditions ---===//

def select_same : Combine<(select $c, $a, $a), (value $a)>;
def select_on_negation : Combine<(select (xor $c, -1), $a, $b), (select $c, $b, $a)>;
def select_as_and : Combine<(select $c, i1:$a, 0), (and $c, $a)>;
def select_as_or : Combine<(select $c, -1, i1:$b), (or $c, $b)>;
def select_as_and_not : Combine<(select $c, 0, i1:$b), (and (xor $c, -1), $b)>;
def select_as_or_not : Combine<(select $c, i1:$a, -1), (or (xor $c, -1), $a)>;

// Where extending a condition is a `select`, these get the condition back.
def test_of_select : Combine<(setcc (AnyInt (select $c, imm:$a, 0)), 0, SETNE), (value $c),
                             [(none_of (equal $a, 0))]>;
def negated_test_of_select : Combine<(setcc (AnyInt (select $c, imm:$a, 0)), 0, SETEQ), (xor $c, -1),
                                     [(none_of (equal $a, 0))]>;
def below_zero : Combine<(setcc AnyInt:$a, 0, SETULT), (const 0)>;
def at_least_zero : Combine<(setcc AnyInt:$a, 0, SETUGE), (const -1)>;

//===--- Division by a constant ---===//

defvar BitsOfA = (bit_width $a);
defvar CIsPowerOfTwo = (is_power_of_two UnsignedC);
defvar Log2C = (log2 UnsignedC);
defvar CIsNoPowerOfTwo = (less 1, (count_ones UnsignedC));

def udiv_by_power_of_two : Combine<(udiv $a, imm:$c), (srl $a, (const Log2C)), [CIsPowerOfTwo]>;
def urem_by_power_of_two : Combine<(urem $a, imm:$c), (and $a, (const (sub $c, 1))), [CIsPowerOfTwo]>;

defvar UnsignedShift = (reciprocal_shift UnsignedC, BitsOfA, (active_bits $a));
def udiv_by_reciprocal : Combine<
  (udiv $a, imm:$c),
  (srl (mulhu $a, (const (reciprocal UnsignedC, (add BitsOfA, UnsignedShift)))), (const UnsignedShift)),
  [CIsNoPowerOfTwo, (at_most 0, UnsignedShift)]>;
// Shifting out the divisor's factors of two leaves a dividend short enough for the rule above.
def udiv_by_even : Combine<
  (udiv $a, imm:$c),
  (udiv (srl $a, (const (trailing_zeros $c))), (const (srl UnsignedC, (trailing_zeros $c)))),
  [CIsNoPowerOfTwo, (less UnsignedShift, 0), (equal (and $c, 1), 0)]>;
// The reciprocal has one bit too many. Its top bit adds `a`, and halving first keeps that sum from overflowing.
defvar LowProduct = (mulhu $a, (const (reciprocal UnsignedC, (add BitsOfA, (add Log2C, 1)))));
def udiv_by_long_reciprocal : Combine<
  (udiv $a, imm:$c), (srl (add (srl (sub $a, LowProduct), 1), LowProduct), (const Log2C)),
  [CIsNoPowerOfTwo, (less UnsignedShift, 0), (equal (and $c, 1), 1)]>;
def urem_by_constant : Combine<(urem $a, imm:$c), (sub $a, (mul (udiv $a, $c), $c)), [CIsNoPowerOfTwo]>;

defvar CIsPositive = (less 0, $c);
def sdiv_of_non_negative : Combine<(sdiv $a, imm:$c), (udiv $a, $c), [CIsPositive, AIsNonNegative]>;
def srem_of_non_negative : Combine<(srem $a, imm:$c), (urem $a, $c), [CIsPositive, AIsNonNegative]>;

defvar AMayBeNegative = (none_of AIsNonNegative);
def sdiv_by_one : Combine<(sdiv $a, 1), (value $a)>;
def sdiv_by_negative : Combine<(sdiv $a, imm:$c), (sub 0, (sdiv $a, (const (sub 0, $c)))),
                               [(less $c, 0), CIsNoPowerOfTwo]>;
def sdiv_by_smallest : Combine<(sdiv $a, imm:$c), (zext (setcc $a, $c, SETEQ)), [(less $c, 0), CIsPowerOfTwo]>;
def sdiv_exactly : Combine<(sdiv:$n $a, imm:$c), (sra $a, (const Log2C)),
                           [(less 1, $c), CIsPowerOfTwo, AMayBeNegative, (is_exact $n)]>;
// A negative dividend gains `c - 1`, so that the shift rounds toward zero.
def sdiv_by_power_of_two : Combine<
  (sdiv $a, imm:$c), (sra (add $a, (srl (sra $a, TopBit), (const (sub BitsOfA, Log2C)))), (const Log2C)),
  [(less 1, $c), CIsPowerOfTwo, AMayBeNegative]>;

// The product rounds down, so a negative dividend gains 1. A reciprocal with its top bit set is read as too small by
// 2^width, which adding `a` makes up for.
defvar SignedShift = (reciprocal_shift $c, BitsOfA, (sub BitsOfA, 1));
defvar SignedReciprocal = (reciprocal $c, (add BitsOfA, SignedShift));
defvar ReciprocalTopBit = (srl SignedReciprocal, (sub BitsOfA, 1));
def sdiv_by_reciprocal : Combine<
  (sdiv $a, imm:$c),
  (add (sra (add (mulhs $a, (const SignedReciprocal)), (mul $a, (const ReciprocalTopBit))), (const SignedShift)),
       (srl $a, TopBit)),
  [CIsPositive, CIsNoPowerOfTwo, AMayBeNegative]>;
def srem_by_constant : Combine<(srem $a, imm:$c), (sub $a, (mul (sdiv $a, $c), $c)), [(none_of (equal $c, 0))]>;

// Division of 64 bits is several times slower than that of 32 everywhere.
foreach pair = [[udiv, udiv], [urem, urem], [sdiv, udiv], [srem, urem]] in {
  defvar wide = pair[0];
  defvar narrow = pair[1];
  def wide # _in_32_bits : Combine<(wide (i64 (zext i32:$a)), (zext i32:$b)), (zext (narrow $a, $b))>;
}
