// Rules for the bits of one register: fields, bitwise choices, rotations and counts.

//===--- Fields ---===//

// `pattern` is `width` bits of `$a` from bit `start`. Both are expressions, and the width is below 32.
multiclass FieldIs<dag pattern, Instruction scalar, Instruction vector, dag start, dag width, list<dag> guards> {
  def _scalar : Pat<pattern, (scalar $a, (i32 (const (or start, (shl width, 16))))), guards>;
  def _vector : Pat<pattern, (vector $a, (i32 (const start)), (i32 (const width))), guards>;
}
multiclass UnsignedField<dag pattern, dag start, dag width, list<dag> guards = []>
    : FieldIs<pattern, S_BFE_U32, V_BFE_U32, start, width, guards>;
multiclass SignedField<dag pattern, dag start, dag width, list<dag> guards = []>
    : FieldIs<pattern, S_BFE_I32, V_BFE_I32, start, width, guards>;

defvar BitZero = (and 0, 0);
defvar BitB = (and $b, 31);
defvar BitsC = (and $c, 31);
defvar MaskWidth = (count_ones $c);
defvar MaskIsField = [(less 0, $c), (is_low_mask $c), (at_most (add BitB, MaskWidth), BitsOfA)];
defvar CIsInsideA = [(at_most (add BitB, $c), BitsOfA), (less $c, 32)];

defm masked_shift : UnsignedField<(and (srl IntOfWord:$a, imm:$b), imm:$c), BitB, MaskWidth, MaskIsField>;
defm extended_masked_shift : UnsignedField<(i32 (zext (and (srl i16:$a, imm:$b), imm:$c))), BitB, MaskWidth,
                                           MaskIsField>;
defm extended_shift : UnsignedField<(i32 (zext (srl i16:$a, imm:$b))), (and $b, 15), (sub 16, (and $b, 15))>;
defm constant_ubfe : UnsignedField<(BFE_U32 $a, imm:$b, imm:$c), BitB, BitsC>;

def : Legal<[sext_inreg], WordIntegers>;
defm low_bits_extended : SignedField<(sext_inreg IntOfWord:$a, imm:$c), BitZero, BitsC, [(less $c, 32)]>;
def whole_word_extended : Pat<(sext_inreg i32:$a, 32), (value $a)>;
defm low_bits_widened : SignedField<(i32 (sext (sext_inreg i16:$a, imm:$c))), BitZero, BitsC>;
defm half_extended : SignedField<(sext_inreg (i32 (zext i16:$a)), imm:$c), BitZero, BitsC, [(at_most $c, 16)]>;
defm field_extended : SignedField<(sext_inreg (srl IntOfWord:$a, imm:$b), imm:$c), BitB, BitsC, CIsInsideA>;
defm shifts_extend : SignedField<(sra (shl IntOfWord:$a, imm:$b), imm:$c), (sub $c, $b), (sub BitsOfA, $c),
                                 [(less 0, $b), (at_most $b, $c), (less $c, BitsOfA)]>;
defm constant_sbfe : SignedField<(BFE_I32 $a, imm:$b, imm:$c), BitB, BitsC>;

def shifted_back : Combine<(shl (srl i32:$a, imm:$c), $c), (and $a, (const (shl -1, $c)))>;
def low_ones : Pat<(xor (shl:$n -1, i32:$a), -1), (BFM $a, 0), [NIsUsedOnce]>;

//===--- Bitwise choices ---===//

def choice_by_xor : Pat<(xor (and:$n (xor IntOfWord:$b, $c), $a), $c), (V_BFI_B32 $a, $b, $c), [NIsUsedOnce]>;
def choice_by_constant : Pat<(or (and IntOfWord:$b, imm:$a), (and $c, imm:$rest)), (V_BFI_B32 $a, $b, $c),
                             [(equal (xor $a, $rest), -1)]>;
def majority : Pat<(or (and:$n IntOfWord:$a, $b), (and:$m (or $a, $b), $c)), (V_BFI_B32 (V_XOR_B32 $a, $b), $c, $a),
                   [NIsUsedOnce, (one_use $m)]>;
def vector_and_not : Pat<(and IntOfWord:$a, (xor:$n $b, -1)), (V_BFI_B32 $b, 0, $a), NIsWorthFolding>;
def vector_or_not : Pat<(or IntOfWord:$a, (xor:$n $b, -1)), (V_BFI_B32 $b, $a, -1), NIsWorthFolding>;

//===--- Rotations ---===//

def fshr_by_nothing : Combine<(fshr i32:$a, $b, imm:$c), (value $b), [(equal (and $c, 31), 0)]>;
def fshr_of_zero : Combine<(fshr 0, i32:$b, imm:$c), (srl $b, (const (and $c, 31)))>;
def fshr_into_zero : Combine<(fshr i32:$a, 0, imm:$c), (shl $a, (const (sub 32, (and $c, 31)))), [(and $c, 31)]>;
def fshl_by_constant : Expand<(fshl i32:$a, $b, imm:$c), (fshr $a, $b, (const (and (sub 0, $c), 31))), [(and $c, 31)]>;
def rotate_left : Expand<(fshl i32:$a, $a, $c), (fshr $a, $a, (sub 0, $c))>;
def fshl_by_fshr : Expand<(fshl i32:$a, $b, $c), (fshr (srl $a, 1), (fshr $a, $b, 1), (xor $c, -1))>;
def shifts_as_funnel : Pat<(or (shl i32:$a, imm:$left), (srl $b, imm:$c)), (V_ALIGNBIT_B32 $a, $b, $c),
                           [(equal (add $left, $c), 32), (less 0, $c), (less 0, $left)]>;

def bswap_word : Pat<(bswap i32:$a), (V_PERM_B32 $a, $a, 0x00010203)>;
def bswap_half : Pat<(bswap i16:$a), (V_PERM_B32 $a, $a, 1)>;

//===--- Counts ---===//

def leading_zeros : Expand<(ctlz i32:$a), (umin (FFBH_U32 $a), 32)>;
def trailing_zeros_of_word : Expand<(cttz i32:$a), (umin (FFBL_B32 $a), 32)>;
def : Promote<[ctlz, cttz, ctpop, bitreverse], [i16], i32>;
