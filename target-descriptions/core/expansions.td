// Expansions of the generic nodes that have no meaning of their own, or a cheaper one for some operands.
//
// The legalizer splits an integer of over 64 bits before it counts or reverses bits, so the masks here need be no wider.

//===--- Arithmetic on i1 is logic ---===//

defvar NotA = (xor $a, -1);
defvar NotB = (xor $b, -1);

class OnBits<SDNode node, dag replacement> : Expand<(node i1:$a, i1:$b), replacement>;
def add_i1 : OnBits<add, (xor $a, $b)>;
def sub_i1 : OnBits<sub, (xor $a, $b)>;
def mul_i1 : OnBits<mul, (and $a, $b)>;
def umin_i1 : OnBits<umin, (and $a, $b)>;
def umax_i1 : OnBits<umax, (or $a, $b)>;
def smin_i1 : OnBits<smin, (or $a, $b)>;
def smax_i1 : OnBits<smax, (and $a, $b)>;
// The meanings of other nodes shift by one at any width.
def shl_i1 : OnBits<shl, (and $a, NotB)>;
def srl_i1 : OnBits<srl, (and $a, NotB)>;
foreach node = [sra, udiv, sdiv, sext_inreg] in
  def node # _i1 : OnBits<node, (value $a)>;
foreach node = [urem, srem, mulhu, mulhs] in
  def node # _i1 : OnBits<node, (const 0)>;

foreach node = [abs, ctpop, bitreverse] in
  def node # _i1 : Expand<(node i1:$a), (value $a)>;
foreach node = [ctlz, cttz] in
  def node # _i1 : Expand<(node i1:$a), NotA>;

// As a signed number, true is -1.
class CompareBits<Member condition, dag replacement> : Expand<(setcc i1:$a, i1:$b, condition), replacement>;
def SETNE_i1 : CompareBits<SETNE, (xor $a, $b)>;
def SETEQ_i1 : CompareBits<SETEQ, (xor $a, NotB)>;
foreach condition = [SETULT, SETGT] in def condition # _i1 : CompareBits<condition, (and NotA, $b)>;
foreach condition = [SETULE, SETGE] in def condition # _i1 : CompareBits<condition, (or NotA, $b)>;
foreach condition = [SETUGT, SETLT] in def condition # _i1 : CompareBits<condition, (and $a, NotB)>;
foreach condition = [SETUGE, SETLE] in def condition # _i1 : CompareBits<condition, (or $a, NotB)>;

def select_i1 : Expand<(select $c, i1:$a, i1:$b), (or (and $c, $a), (and (xor $c, -1), $b))>;

def trunc_to_i1 : Expand<(i1 (trunc $a)), (setcc (and $a, 1), 0, SETNE)>;
def zext_i1 : Expand<(zext i1:$a), (select $a, 1, 0)>;
def sext_i1 : Expand<(sext i1:$a), (select $a, -1, 0)>;
def uitofp_i1 : Expand<(uitofp i1:$a), (select $a, "1.0", "0.0")>;
def sitofp_i1 : Expand<(sitofp i1:$a), (select $a, "-1.0", "0.0")>;
foreach node = [fptoui, fptoui_sat] in
  def node # _to_i1 : Expand<(i1 (node $a)), (setcc $a, "1.0", SETOGE)>;
foreach node = [fptosi, fptosi_sat] in
  def node # _to_i1 : Expand<(i1 (node $a)), (setcc $a, "-1.0", SETOLE)>;

//===--- Shifts and products ---===//

def sext_inreg_by_shifts : Expand<(sext_inreg $a, $b), (sra (shl $a, (sub Width, $b)), (sub Width, $b))>;

// Four products of half words. No sum below can overflow.
defvar HalfWidth = (const (srl (bit_width $a), 1));
defvar HalfMask = (const (low_mask (srl (bit_width $a), 1)));
defvar LowA = (and $a, HalfMask);
defvar LowB = (and $b, HalfMask);
defvar HighA = (srl $a, HalfWidth);
defvar HighB = (srl $b, HalfWidth);
defvar FirstCross = (add (mul HighA, LowB), (srl (mul LowA, LowB), HalfWidth));
defvar SecondCross = (add (mul LowA, HighB), (and FirstCross, HalfMask));
def mulhu_by_halves : Expand<(mulhu $a, $b),
                             (add (add (mul HighA, HighB), (srl FirstCross, HalfWidth)), (srl SecondCross, HalfWidth))>;
// Read as unsigned, a negative factor is too large by 2^width.
def mulhs_by_mulhu : Expand<(mulhs $a, $b),
                            (sub (sub (mulhu $a, $b), (and (sra $a, TopBit), $b)), (and (sra $b, TopBit), $a))>;

//===--- Counting and reversing bits ---===//

// Sums of 2, 4 and 8 bits, and then a product that adds up the bytes in the top one.
defvar PairCounts = (sub $a, (and (srl $a, 1), 0x5555555555555555));
defvar NibbleCounts = (add (and PairCounts, 0x3333333333333333), (and (srl PairCounts, 2), 0x3333333333333333));
defvar ByteCounts = (and (add NibbleCounts, (srl NibbleCounts, 4)), 0x0f0f0f0f0f0f0f0f);
def ctpop_by_sums : Expand<(ctpop $a), (srl (mul ByteCounts, 0x0101010101010101), (const (sub (bit_width $a), 8)))>;

// Ones from the highest one downward. A step that the width does not need shifts by 0.
defvar Smeared = !foldl((or $a, (srl $a, 1)), [2, 4, 8, 16, 32], ones, step,
                        (or ones, (srl ones, (const (and step, (sub (bit_width $a), 1))))));
def ctlz_by_ctpop : Expand<(ctlz $a), (ctpop (xor Smeared, -1))>;

// Exchanges each group of `count` bits in `mask` with the group above it.
class Exchanged<dag word, int count, int mask> {
  dag Dag = (or (shl (and word, mask), count), (and (srl word, count), mask));
}
defvar BytesInPairs = (or (shl (and $a, 0x00ff00ff00ff00ff), 8), (and (srl $a, 8), 0x00ff00ff00ff00ff));
defvar BytesInFours = Exchanged<BytesInPairs, 16, 0x0000ffff0000ffff>.Dag;
def bswap_i16 : Expand<(bswap i16:$a), (fshl $a, $a, 8)>;
def bswap_i32 : Expand<(bswap i32:$a), (fshl BytesInPairs, BytesInPairs, 16)>;
// Only 64 bits get this far.
def bswap_widest : Expand<(bswap $a), (fshl BytesInFours, BytesInFours, 32)>;

defvar NibblesReversed = Exchanged<(bswap $a), 4, 0x0f0f0f0f0f0f0f0f>.Dag;
defvar PairsReversed = Exchanged<NibblesReversed, 2, 0x3333333333333333>.Dag;
def bitreverse_by_bswap : Expand<(bitreverse $a), Exchanged<PairsReversed, 1, 0x5555555555555555>.Dag>;

//===--- The sign of a float ---===//

multiclass SignByBits<ValueType type, ValueType integer> {
  defvar lane_sign = !shl(1, !sub(type.Bits, 1));
  defvar sign = !if(type.Lanes, !or(lane_sign, !shl(lane_sign, type.Bits)), lane_sign);
  defvar magnitude = (and (integer (bitcast $a)), !xor(sign, -1));
  def _fneg : Expand<(fneg type:$a), (bitcast (xor (integer (bitcast $a)), sign))>;
  def _fabs : Expand<(fabs type:$a), (bitcast magnitude)>;
  def _fcopysign : Expand<(fcopysign type:$a, type:$b), (bitcast (or magnitude, (and (integer (bitcast $b)), sign)))>;
}
defm f16 : SignByBits<f16, i16>;
defm bf16 : SignByBits<bf16, i16>;
defm f32 : SignByBits<f32, i32>;
defm f64 : SignByBits<f64, i64>;
defm v2f16 : SignByBits<v2f16, i32>;
defm v2bf16 : SignByBits<v2bf16, i32>;

//===--- bfloat: the high half of a float ---===//

def bf16_to_f32 : Expand<(f32 (fpext bf16:$a)), (bitcast (shl (i32 (zext (i16 (bitcast $a)))), 16))>;
def bf16_to_f64 : Expand<(f64 (fpext bf16:$a)), (fpext (f32 (fpext $a)))>;

// Adding just under half a unit, and the rest if the unit's bit is set, rounds to even.
defvar FloatBits = (i32 (bitcast $a));
defvar RoundedHigh = (srl (add (add FloatBits, (and (srl FloatBits, 16), 1)), 0x7fff), 16);
def f32_to_bf16 : Expand<(bf16 (fptrunc f32:$a)),
                         (bitcast (i16 (trunc (select (setcc $a, $a, SETUO), 0x7fff, RoundedHigh))))>;

def f64_to_bf16 : Expand<(bf16 (fptrunc f64:$a)), (fptrunc (fptrunc_odd $a))>;
def sitofp_to_bf16 : Expand<(bf16 (sitofp $a)), (fptrunc (sitofp_odd $a))>;
def uitofp_to_bf16 : Expand<(bf16 (uitofp $a)), (fptrunc (uitofp_odd $a))>;
def fma_bf16_in_f32 : Expand<(fma bf16:$a, $b, $c), (fptrunc (fma_odd $a, $b, $c))>;

//===--- Constant whole powers, by squaring ---===//

defvar PowerOfSquare = (fpowi (fmul $a, $a), (i32 (const (srl $b, 1))));
def fpowi_zero : Expand<(fpowi $a, (i32 0)), (value "1.0")>;
def fpowi_one : Expand<(fpowi $a, (i32 1)), (value $a)>;
def fpowi_even : Expand<(fpowi $a, (i32 imm:$b)), PowerOfSquare, [(less 1, $b), (equal (and $b, 1), 0)]>;
def fpowi_odd : Expand<(fpowi $a, (i32 imm:$b)), (fmul $a, PowerOfSquare), [(less 1, $b), (equal (and $b, 1), 1)]>;
def fpowi_negative : Expand<(fpowi $a, (i32 imm:$b)), (fdiv "1.0", (fpowi $a, (i32 (const (sub 0, $b))))),
                            [(less $b, 0), (fits_signed (sub 0, $b), 32)]>;

//===--- The exponent of a float ---===//

// `integer` has the float's width, and `fraction` is that of its fraction. `to_word` and `from_word` convert it.
multiclass ExponentByBits<ValueType type, ValueType integer, int fraction, SDNode to_word, SDNode from_word> {
  defvar bias = !sub(!shl(1, !sub(type.Bits, !add(fraction, 2))), 1);
  defvar mask = !shl(!add(bias, bias, 1), fraction);
  defvar precision = !add(fraction, 1);

  // A denormal is made normal first. Zero, infinity and NaN stay as they are.
  defvar is_denormal = (setcc (and (integer (bitcast $a)), mask), 0, SETEQ);
  defvar normal = (select is_denormal, (fmul $a, (bitcast (integer !shl(!add(bias, precision), fraction)))), $a);
  defvar word = (integer (bitcast normal));
  defvar is_special = (or (setcc (and word, mask), 0, SETEQ), (setcc (and word, mask), mask, SETEQ));
  defvar significand = (bitcast (or (and word, !xor(mask, -1)), !shl(!sub(bias, 1), fraction)));
  defvar exponent = (sub (to_word (srl (and word, mask), fraction)), (select is_denormal, !add(bias, fraction), !sub(bias, 1)));
  let Results = [(select is_special, normal, significand), (i32 (select is_special, 0, exponent))] in
  def _frexp : Expand<(ffrexp type:$a), (value $a)>;

  // Three factors reach every result. A step downward stops short of the denormals, so only the last one rounds.
  if !ge(type.Bits, 32) then {
    defvar lowest = !sub(1, bias);
    defvar down = !add(lowest, precision);
    defvar early = (select (setcc $b, bias, SETGT), bias, (select (setcc $b, lowest, SETLT), down, 0));
    defvar rest = (sub $b, early);
    defvar next = (select (setcc rest, bias, SETGT), bias, (select (setcc rest, lowest, SETLT), down, 0));
    defvar last = (smax (smin (sub rest, next), bias), lowest);
    def _ldexp : Expand<(fldexp type:$a, i32:$b),
                        !foldl((value $a), [early, next, last], product, step,
                               (fmul product, (bitcast (shl (integer (from_word (i32 (add step, bias)))), fraction))))>;
  } else {
    def _ldexp : Expand<(fldexp type:$a, i32:$b), (fptrunc (fldexp (f32 (fpext $a)), $b))>;
  }
}
def fldexp_i1 : Expand<(fldexp $a, i1:$b), (fldexp $a, (i32 (sext $b)))>;
defm f16 : ExponentByBits<f16, i16, 10, zext, trunc>;
defm bf16 : ExponentByBits<bf16, i16, 7, zext, trunc>;
defm f32 : ExponentByBits<f32, i32, 23, zext, zext>;
defm f64 : ExponentByBits<f64, i64, 52, trunc, zext>;
