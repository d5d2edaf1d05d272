// 64-bit integers.
//
// Logic and counts are split into words by the legalizer, where words that are constants or unused fold away. Sums,
// products, shifts and extensions stay whole until selection, so that addresses can be matched. A value that is known
// to fit 32 bits is computed in 32 bits and extended.

//===--- Words of a value ---===//

def low_of_constant : Combine<(i32 (subregister (FillsPair imm:$c), 0)), (const UnsignedC)>;
def high_of_constant : Combine<(i32 (subregister (FillsPair imm:$c), 1)), (const (srl UnsignedC, 32))>;
def low_of_words : Combine<(i32 (subregister (FillsPair (register_tuple i32:$a, $b)), 0)), (value $a)>;
def high_of_words : Combine<(i32 (subregister (FillsPair (register_tuple i32:$a, $b)), 1)), (value $b)>;
def trunc_of_words : Combine<(trunc (i64 (register_tuple i32:$a, $b))), (trunc $a)>;
foreach extend = [zext, sext] in
  def low_of_ # extend : Combine<(i32 (subregister (i64 (extend $a)), 0)), (extend $a)>;
def high_of_small : Combine<(i32 (subregister i64:$a, 1)), (const 0), [(at_most (active_bits $a), 32)]>;
def high_of_sext : Combine<(i32 (subregister (i64 (sext $a)), 1)), (sra (sext $a), 31)>;
def word_of_bitcast : Combine<(i32 (subregister (i64 (bitcast (f64 (register_tuple i32:$a, $b)))), $index)),
                              (subregister (i64 (register_tuple $a, $b)), $index)>;

def words_of_constant : Combine<(i64 (register_tuple (i32 imm:$a), imm:$b)), (const (or (unsigned $a), (shl $b, 32)))>;
def words_of_small : Combine<(i64 (register_tuple i32:$a, 0)), (zext $a)>;
def words_of_one_value : Combine<(i64 (register_tuple (i32 (subregister i64:$a, 0)), (subregister $a, 1))), (value $a)>;

def wide_zext : Pat<(i64 (zext i32:$a)), (register_tuple $a, 0)>;
def wide_sext : Pat<(i64 (sext i32:$a)), (register_tuple $a, (sra $a, 31))>;
foreach extend = [zext, sext] in def wide_ # extend # _i16 : Pat<(i64 (extend i16:$a)), (extend (i32 (extend $a)))>;

//===--- Values that fit 32 bits ---===//

defvar OnesOfB = (and (xor (known_zero $b), -1), (low_mask (bit_width $b)));
defvar AFitsWord = (at_most (active_bits $a), 32);
defvar BFitsWord = (at_most (active_bits $b), 32);
defvar BothFitWords = [AFitsWord, BFitsWord];

class InOneWord<SDNode node, list<dag> guards>
    : Combine<(node i64:$a, $b), (zext (node LowWordA, LowWordB)), guards>;
def small_sum : InOneWord<add, BothFitWords # [(fits_unsigned (add OnesOfA, OnesOfB), 32)]>;
def small_product : InOneWord<mul, BothFitWords # [(fits_unsigned (mul OnesOfA, OnesOfB), 32)]>;
def small_shl : InOneWord<shl, [AFitsWord, (fits_unsigned OnesOfB, 5), (fits_unsigned (shl OnesOfA, OnesOfB), 32)]>;
def small_srl : InOneWord<srl, [AFitsWord, (fits_unsigned OnesOfB, 5)]>;
foreach node = [or, umin, umax, udiv, urem] in def small_ # node : InOneWord<node, BothFitWords>;
def small_select : Combine<(select $c, i64:$a, $b), (zext (select $c, LowWordA, LowWordB)), BothFitWords>;

def UnsignedCode : KeyedTable<[CondCode], CondCode> {
  let Rows = [(row SETEQ, SETEQ), (row SETNE, SETNE), (row SETLT, SETULT), (row SETULT, SETULT), (row SETLE, SETULE),
              (row SETULE, SETULE), (row SETGT, SETUGT), (row SETUGT, SETUGT), (row SETGE, SETUGE),
              (row SETUGE, SETUGE)];
  let Partial = true;
}
def small_comparison : Combine<(setcc i64:$a, $b, $cc), (setcc LowWordA, LowWordB, (const (UnsignedCode $cc))),
                               BothFitWords>;
def extensions_compared : Combine<(setcc (i64 (sext i32:$a)), (sext i32:$b), $cc), (setcc $a, $b, $cc)>;
def extension_compared : Combine<(setcc (i64 (sext i32:$a)), imm:$b, $cc), (setcc $a, (const $b), $cc),
                                 [(fits_signed $b, 32)]>;

// Against such a constant the high word decides.
foreach condition = [SETLT, SETULT, SETGE, SETUGE, SETGT, SETUGT, SETLE, SETULE] in {
  defvar low = !if(!or(!eq(condition, SETLT), !eq(condition, SETULT), !eq(condition, SETGE), !eq(condition, SETUGE)),
                   0, 0xffffffff);
  def high_word_ # condition : Combine<(setcc i64:$a, imm:$b, condition), (setcc HighWordA, HighWordB, condition),
                                       [(equal (and $b, 0xffffffff), low)]>;
}

//===--- Logic ---===//

class WordByWord<SDNode node> {
  dag Dag = (register_tuple (node LowWordA, LowWordB), (node HighWordA, HighWordB));
}
foreach node = [and, xor] in def wide_ # node : Expand<(node i64:$a, $b), WordByWord<node>.Dag>;
// With a small constant it may be the offset of an address.
def split_or : Combine<(or i64:$a, $b), WordByWord<or>.Dag, [(none_of (all_of (is_constant $b), BFitsWord))]>;
def wide_or : Pat<(or i64:$a, $b), WordByWord<or>.Dag>;
def wide_or_offset : Pat<(or i64:$a, imm:$b), (register_tuple (or LowWordA, (const $b)), HighWordA), [BFitsWord]>;

defvar WordsSelected = (register_tuple (select $c, LowWordA, LowWordB), (select $c, HighWordA, HighWordB));
def : Legal<[select], Types64>;
def wide_select : Pat<(select:$n $c, FillsPair:$a, $b), WordsSelected, [(per_lane $n)]>;
def select_of_constants : Combine<(select $c, (FillsPair imm:$a), imm:$b), WordsSelected>;

foreach node = [bswap, bitreverse] in
  def wide_ # node : Expand<(node i64:$a), (register_tuple (node HighWordA), (node LowWordA))>;
def wide_ctpop : Expand<(ctpop i64:$a), (zext (add (ctpop LowWordA), (ctpop HighWordA)))>;
def wide_ctlz : Expand<(ctlz i64:$a), (zext (umin (FFBH_U32 HighWordA), (add (ctlz LowWordA), 32)))>;
def wide_cttz : Expand<(cttz i64:$a), (zext (umin (FFBL_B32 LowWordA), (add (cttz HighWordA), 32)))>;

//===--- Shifts ---===//

defvar CountsAWord = (and $c, 32);
defvar CountIsInWord = [(fits_unsigned $c, 5)];
defvar CountInWord = (i32 (const (and $c, 31)));
def shl_by_a_word : Combine<(shl i64:$a, imm:$c), (register_tuple (i32 0), (shl LowWordA, CountInWord)), [CountsAWord]>;
def srl_by_a_word : Combine<(srl i64:$a, imm:$c), (zext (srl HighWordA, CountInWord)), [CountsAWord]>;
def sra_by_a_word : Combine<(sra i64:$a, imm:$c), (sext (sra HighWordA, CountInWord)), [CountsAWord]>;
def sra_of_extension : Combine<(sra (i64 (sext i32:$a)), imm:$c), (sext (sra $a, CountInWord)),
                               [(fits_unsigned $c, 5)]>;
// This is how an index is often scaled.
def sra_of_high_word : Combine<(sra (i64 (register_tuple 0, i32:$a)), imm:$c), (shl (sext $a), (const (sub 32, $c))),
                               [(less 0, $c), (less $c, 32)]>;

def low_word_of_left_shift : Combine<(i32 (subregister (shl i64:$a, imm:$c), 0)), (shl LowWordA, CountInWord),
                                     CountIsInWord>;
def high_word_of_left_shift : Combine<(i32 (subregister (shl i64:$a, imm:$c), 1)),
                                      (fshl HighWordA, LowWordA, CountInWord), CountIsInWord>;
def low_word_of_right_shift : Combine<(i32 (subregister (srl i64:$a, imm:$c), 0)),
                                      (fshr HighWordA, LowWordA, CountInWord), CountIsInWord>;
def high_word_of_right_shift : Combine<(i32 (subregister (srl i64:$a, imm:$c), 1)), (srl HighWordA, CountInWord),
                                       CountIsInWord>;

def wide_fshr_within_word : Expand<(fshr i64:$a, $b, imm:$c),
  (register_tuple (fshr HighWordB, LowWordB, CountInWord), (fshr LowWordA, HighWordB, CountInWord)),
  [(none_of CountsAWord)]>;
def wide_fshr_by_a_word : Expand<(fshr i64:$a, $b, imm:$c),
  (register_tuple (fshr LowWordA, HighWordB, CountInWord), (fshr HighWordA, LowWordA, CountInWord)), [CountsAWord]>;
def wide_fshl : Expand<(fshl i64:$a, $b, imm:$c), (fshr $a, $b, (const (sub 0, $c))), [(and $c, 63)]>;

multiclass WideShift<SDNode node, Instruction scalar, Instruction vector> {
  def _scalar : Pat<(node i64:$a, $b), (scalar $a, LowWordB)>;
  def _vector : Pat<(node i64:$a, $b), (vector LowWordB, $a)>;
}
defm wide_shl : WideShift<shl, S_LSHL_B64, V_LSHLREV_B64>;
defm wide_srl : WideShift<srl, S_LSHR_B64, V_LSHRREV_B64>;
defm wide_sra : WideShift<sra, S_ASHR_I64, V_ASHRREV_I64>;
def low_word_of_shl : Pat<(i32 (trunc (shl:$n i64:$a, imm:$c))), (shl LowWordA, CountInWord),
                          [NIsUsedOnce, (fits_unsigned $c, 5)]>;

//===--- Sums ---===//

class WithCarry<SDNode node, Instruction low, Instruction high>
    : Pat<(node i64:$a, $b), (register_tuple (low LowWordA, LowWordB),
                                             (high HighWordA, HighWordB, (second (low LowWordA, LowWordB))))>;
def scalar_wide_add : WithCarry<add, S_ADD_U32, S_ADDC_U32>;
def scalar_wide_sub : WithCarry<sub, S_SUB_U32, S_SUBB_U32>;
def vector_wide_add : WithCarry<add, V_ADD_CO_U32, V_ADD_CO_CI_U32>;
def vector_wide_sub : WithCarry<sub, V_SUB_CO_U32, V_SUB_CO_CI_U32>;

let Predicates = [HasGfx940] in {
  def whole_wide_add : Pat<(add i64:$a, $b), (V_LSHL_ADD_U64 $a, 0, $b)>;
  def scaled_wide_add : Pat<(add (shl i64:$a, imm:$c), $b), (V_LSHL_ADD_U64 $a, (const $c), $b),
                            [(at_most 0, $c), (at_most $c, 4)]>;
}

//===--- Products ---===//

// The products of two words, for operands that are zero-extended and for those that are sign-extended.
multiclass ProductOfWords<dag product, dag a, dag b, list<dag> guards, Instruction vector, Instruction high> {
  def _scalar : Pat<product, (register_tuple (S_MUL_I32 a, b), (high a, b)), guards>;
  def _vector : Pat<product, (vector a, b, 0), guards>;
  def _sum : Pat<(add product, $addend), (vector a, b, $addend), guards # NIsWorthFolding>;
}
defvar WordOfA = (value $a);
defvar WordOfB = (value $b);
defvar ConstantWord = (i32 (const $b));
defm unsigned_product : ProductOfWords<(mul:$n i64:$a, $b), LowWordA, LowWordB, BothFitWords, V_MAD_U64_U32,
                                       S_MUL_HI_U32>;
defm signed_product : ProductOfWords<(mul:$n (i64 (sext i32:$a)), (sext i32:$b)), WordOfA, WordOfB, [],
                                     V_MAD_I64_I32, S_MUL_HI_I32>;
defm signed_multiple : ProductOfWords<(mul:$n (i64 (sext i32:$a)), imm:$b), WordOfA, ConstantWord,
                                      [(fits_signed $b, 32)],
                                      V_MAD_I64_I32, S_MUL_HI_I32>;
defm signed_by_small : ProductOfWords<(mul:$n (i64 (sext i32:$a)), $b), WordOfA, LowWordB,
                                      [(less (active_bits $b), 32)],
                                      V_MAD_I64_I32, S_MUL_HI_I32>;

// One instruction takes the place of an extension, a shift and two additions.
defvar ScaleOfIndex = (i32 (const (shl 1, $c)));
defvar ScaleFitsWord = [(at_most 0, $c), (less $c, 31)];
def signed_index : Pat<(add (shl (i64 (sext:$n i32:$a)), imm:$c), $b), (V_MAD_I64_I32 $a, ScaleOfIndex, $b),
                       ScaleFitsWord # [(per_lane $n)]>;
def unsigned_index : Pat<(add (shl (i64 (zext:$n i32:$a)), imm:$c), $b), (V_MAD_U64_U32 $a, ScaleOfIndex, $b),
                         ScaleFitsWord # [(per_lane $n)]>;
def signed_offset : Pat<(add (i64 (sext:$n i32:$a)), $b), (V_MAD_I64_I32 $a, 1, $b), [(per_lane $n)]>;

class LongProduct<dag low, dag high, dag crossed> {
  dag Dag = (register_tuple low, (add crossed, high));
}
defvar OneCrossProduct = (mul HighWordA, LowWordB);
defvar BothCrossProducts = (add OneCrossProduct, (mul LowWordA, HighWordB));
multiclass WideProductWith<dag crossed, list<dag> guards> {
  defvar whole = (V_MAD_U64_U32 LowWordA, LowWordB, 0);
  def _scalar : Pat<(mul i64:$a, $b), LongProduct<(i32 (S_MUL_I32 LowWordA, LowWordB)),
                                                  (S_MUL_HI_U32 LowWordA, LowWordB), crossed>.Dag, guards>;
  def _vector : Pat<(mul i64:$a, $b), LongProduct<(i32 (subregister whole, 0)), (subregister whole, 1), crossed>.Dag,
                    guards>;
  defvar sum = (V_MAD_U64_U32 LowWordA, LowWordB, $c);
  def _sum : Pat<(add (mul:$n i64:$a, $b), $c),
                 LongProduct<(i32 (subregister sum, 0)), (subregister sum, 1), crossed>.Dag,
                 guards # [NIsUsedOnce, (per_lane $n)]>;
}
defm product_by_word : WideProductWith<OneCrossProduct, [BFitsWord]>;
defm wide_product : WideProductWith<BothCrossProducts, []>;
def low_word_of_product : Pat<(i32 (trunc (mul:$n i64:$a, $b))), (mul LowWordA, LowWordB), [NIsUsedOnce]>;
