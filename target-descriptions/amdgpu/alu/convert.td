// Conversions between floats, and between floats and integers. Each rounds once.

class Conversion<list<int> opcodes, Operand result, TypeSet source, SDNode node>
    : VOP1<opcodes, [result], [source], [(node $a)]>;

//===--- Between floats ---===//

def V_CVT_F32_F16 : Conversion<[0x0b, 0x0b, 0x0b], VgprF32, ModF16, fpext>;
def V_CVT_F16_F32 : Conversion<[0x0a, 0x0a, 0x0a], VgprF16, ModF32, fptrunc>;
def V_CVT_F64_F32 : Conversion<[0x10, 0x10, 0x10], VgprF64, ModF32, fpext>, OnDoubles;
def V_CVT_F32_F64 : Conversion<[0x0f, 0x0f, 0x0f], VgprF32, ModF64, fptrunc>, OnDoubles;
def S_CVT_F32_F16 : ScalarOf1<[-1, 0x69, 0x69], SgprF32, SgprF16, fpext>;
def S_CVT_F16_F32 : ScalarOf1<[-1, 0x68, 0x68], SgprF16, SgprF32, fptrunc>;

def half_to_double : Expand<(f64 (fpext f16:$a)), (fpext (f32 (fpext $a)))>;
// The high word, with its last bit set if the low word has any, fits an `f32` wherever an `f16` is neither 0 nor
// infinite.
def double_to_half : Expand<(f16 (fptrunc f64:$a)),
                            (fptrunc (f32 (fptrunc (f64 (register_tuple (i32 0),
                                                                        (or HighWordA, (umin LowWordA, 1)))))))>;

// A bfloat is rounded in the high half. With the shift last, a store or a pair can take it from there.
defvar SelectedHighHalf = (srl (select $c, (const (shl $b, 16)), $a), 16);
defvar HighHalfOfA = (i16 (trunc (srl i32:$a, 16)));
def shift_after_select : Combine<(select $c, imm:$b, (srl i32:$a, 16)), SelectedHighHalf, [(fits_unsigned $b, 16)]>;
def shift_after_short_select : Combine<(select $c, imm:$b, HighHalfOfA), (trunc SelectedHighHalf)>;
def shift_after_bfloat_select : Combine<(select $c, imm:$b, (bf16 (bitcast HighHalfOfA))),
                                        (bitcast (i16 (trunc SelectedHighHalf)))>;

//===--- Rounding to odd, on the way to bfloat ---===//

defvar NearestSingle = (f32 (fptrunc $a));
defvar NearestBits = (i32 (bitcast NearestSingle));
defvar NearestAgain = (f64 (fpext NearestSingle));
defvar BitsTowardZero = (add NearestBits, (i32 (sext (setcc (fabs NearestAgain), (fabs $a), SETOGT))));
def double_to_odd : Expand<(f32 (fptrunc_odd f64:$a)),
                           (bitcast (or BitsTowardZero, (i32 (zext (setcc NearestAgain, $a, SETONE)))))>;

def WordOrWider : TypeList<[i32, i64]>;
defvar ZerosAboveA = (ctlz (or $a, 1));
defvar AAtTheTop = (shl $a, ZerosAboveA);
defvar OddLeadingBits = (or (i32 (trunc (srl AAtTheTop, (const (sub BitsOfA, 24))))),
                            (i32 (zext (setcc (shl AAtTheTop, 24), 0, SETNE))));
def unsigned_to_odd : Expand<(f32 (uitofp_odd WordOrWider:$a)),
                             (fldexp (uitofp OddLeadingBits),
                                     (sub (const (sub BitsOfA, 24)), (i32 (trunc ZerosAboveA))))>;
def short_unsigned_to_odd : Expand<(f32 (uitofp_odd $a)), (uitofp $a), [(at_most (active_bits $a), 24)]>;
defvar OddMagnitude = (f32 (uitofp_odd (abs $a)));
def signed_to_odd : Expand<(f32 (sitofp_odd WordOrWider:$a)),
                           (select (setcc $a, 0, SETLT), (fneg OddMagnitude), OddMagnitude)>;
def short_signed_to_odd : Expand<(f32 (sitofp_odd i16:$a)), (sitofp $a)>;

// In `f64` the product of two bfloats is exact, and the sum is on the right side of every tie unless `c` has vanished
// from it. Then a factor of 1 +- 2^-40 stands in for `c`.
defvar ExactProduct = (fmul (f64 (fpext $a)), (f64 (fpext $b)));
defvar WideAddend = (f64 (fpext $c));
defvar WideSum = (fadd ExactProduct, WideAddend);
defvar AddendVanished = (and (setcc WideSum, ExactProduct, SETOEQ), (setcc WideAddend, "0.0", SETONE));
defvar TowardAddend = (fadd (fcopysign "9.094947017729282e-13", (fmul ExactProduct, WideAddend)), "1.0");
def bfloat_fma : Expand<(f32 (fma_odd bf16:$a, $b, $c)),
                        (fptrunc_odd (select AddendVanished, (fmul ExactProduct, TowardAddend), WideSum))>;

//===--- From integers ---===//

def V_CVT_F32_I32 : Conversion<[0x05, 0x05, 0x05], VgprF32, SrcI32, sitofp>;
def V_CVT_F32_U32 : Conversion<[0x06, 0x06, 0x06], VgprF32, SrcI32, uitofp>;
def V_CVT_F64_I32 : Conversion<[0x04, 0x04, 0x04], VgprF64, SrcI32, sitofp>, OnDoubles;
def V_CVT_F64_U32 : Conversion<[0x16, 0x16, 0x16], VgprF64, SrcI32, uitofp>, OnDoubles;
def V_CVT_F16_I16 : Conversion<[0x3a, 0x51, 0x51], VgprF16, SrcI16, sitofp>;
def V_CVT_F16_U16 : Conversion<[0x39, 0x50, 0x50], VgprF16, SrcI16, uitofp>;
def S_CVT_F32_I32 : ScalarOf1<[-1, 0x64, 0x64], SgprF32, SgprI32, sitofp>;
def S_CVT_F32_U32 : ScalarOf1<[-1, 0x65, 0x65], SgprF32, SgprI32, uitofp>;

class FromByte<list<int> opcodes, dag byte> : VOP1<opcodes, [VgprF32], [SrcI32], [(uitofp byte)]>;
def V_CVT_F32_UBYTE0 : FromByte<[0x11, 0x11, 0x11], (and $a, 255)>;
def V_CVT_F32_UBYTE1 : FromByte<[0x12, 0x12, 0x12], (and (srl $a, 8), 255)>;
def V_CVT_F32_UBYTE2 : FromByte<[0x13, 0x13, 0x13], (and (srl $a, 16), 255)>;
def V_CVT_F32_UBYTE3 : FromByte<[0x14, 0x14, 0x14], (srl $a, 24)>;
def byte_of_half : Pat<(f32 (uitofp (i32 (zext (and i16:$a, 255))))), (V_CVT_F32_UBYTE0 RegisterOfA)>;

def SingleOrDouble : TypeList<[f32, f64]>;
defvar TwoTo32 = "4294967296.0";
multiclass FromIntegers<SDNode node, SDNode extend> {
  def _from_half : Expand<(SingleOrDouble (node i16:$a)), (node (i32 (extend $a)))>;
  // What an `f32` would round is beyond the range of an `f16`.
  def _to_half : Expand<(f16 (node WordOrWider:$a)), (fptrunc (f32 (node $a)))>;
  def _wide_to_double : Expand<(f64 (node i64:$a)), (fma (f64 (node HighWordA)), TwoTo32, (f64 (uitofp LowWordA)))>;
  def _of_extension : Combine<(NativeFloat (node (i64 (extend i32:$a)))), (node $a)>;
}
defm signed : FromIntegers<sitofp, sext>;
defm unsigned : FromIntegers<uitofp, zext>;

// The leading 32 bits, with the last set if any below them is.
defvar ZerosInHighWord = (ctlz HighWordA);
defvar FillingHighWord = (i64 (shl $a, (zext ZerosInHighWord)));
def wide_unsigned_to_single : Expand<(f32 (uitofp i64:$a)),
  (fldexp (uitofp (or (i32 (subregister FillingHighWord, 1)), (umin (i32 (subregister FillingHighWord, 0)), 1))),
          (sub 32, ZerosInHighWord))>;
def wide_signed_to_single : Expand<(f32 (sitofp i64:$a)), (fcopysign (uitofp (abs $a)), (bitcast HighWordA))>;

//===--- To integers ---===//

def V_CVT_I32_F32 : Conversion<[0x08, 0x08, 0x08], VgprI32, ModF32, fptosi_sat>;
def V_CVT_U32_F32 : Conversion<[0x07, 0x07, 0x07], VgprI32, ModF32, fptoui_sat>;
def V_CVT_I32_F64 : Conversion<[0x03, 0x03, 0x03], VgprI32, ModF64, fptosi_sat>, OnDoubles;
def V_CVT_U32_F64 : Conversion<[0x15, 0x15, 0x15], VgprI32, ModF64, fptoui_sat>, OnDoubles;
def V_CVT_I16_F16 : Conversion<[0x3c, 0x53, 0x53], VgprI16, ModF16, fptosi_sat>;
def V_CVT_U16_F16 : Conversion<[0x3b, 0x52, 0x52], VgprI16, ModF16, fptoui_sat>;
def S_CVT_I32_F32 : ScalarOf1<[-1, 0x66, 0x66], SgprI32, SgprF32, fptosi_sat>;
def S_CVT_U32_F32 : ScalarOf1<[-1, 0x67, 0x67], SgprI32, SgprF32, fptoui_sat>;

def : Promote<[fptosi_sat, fptoui_sat], [f16, bf16], f32>;
def : Promote<[fptosi_sat, fptoui_sat], [i16], i32>;
def : Promote<[fptosi, fptoui], [bf16], f32>;

multiclass ToIntegers<SDNode node, SDNode saturating, SDNode extend> {
  def _word : Expand<(i32 (node NativeFloat:$a)), (saturating $a)>;
  def _half : Expand<(i16 (node f16:$a)), (saturating $a)>;
  def _short : Expand<(i16 (node SingleOrDouble:$a)), (trunc (i32 (saturating $a)))>;
  def _wide_from_half : Expand<(i64 (node f16:$a)), (extend (i32 (saturating $a)))>;
}
defm to_signed : ToIntegers<fptosi, fptosi_sat, sext>;
defm to_unsigned : ToIntegers<fptoui, fptoui_sat, zext>;

// What the high word leaves is exact.
defvar WordsInA = (fmul $a, "2.3283064365386963e-10");
def to_wide_unsigned : Expand<(i64 (fptoui SingleOrDouble:$a)),
                              (register_tuple (i32 (fptoui_sat (fma (ftrunc WordsInA), "-4294967296.0", $a))),
                                              (fptoui_sat WordsInA))>;
defvar WholeA = (ftrunc $a);
defvar WholeWordsInA = (ffloor (fmul WholeA, "2.3283064365386963e-10"));
def double_to_wide_signed : Expand<(i64 (fptosi f64:$a)),
                                   (register_tuple (i32 (fptoui_sat (fma WholeWordsInA, "-4294967296.0", WholeA))),
                                                   (fptosi_sat WholeWordsInA))>;
defvar SignOfSingle = (i64 (sext (sra (i32 (bitcast $a)), 31)));
def single_to_wide_signed : Expand<(i64 (fptosi f32:$a)), (sub (xor (fptoui (fabs $a)), SignOfSingle), SignOfSingle)>;

//===--- Into pairs and bytes ---===//

class PackingConversion<list<int> opcodes, Operand result, TypeSet source, SDNode node>
    : VOP2Or3<opcodes, [result], [source, source], [(node $a, $b)]>;
def V_CVT_PK_RTZ_F16_F32 : PackingConversion<[0x296, 0x12f, 0x12f], VgprV2F16, ModF32, CVT_PKRTZ_F16_F32>,
    OnGfx9<"v_cvt_pkrtz_f16_f32">;
def V_CVT_PK_NORM_I16_F32 : PackingConversion<[0x294, 0x321, 0x321], VgprV2I16, ModF32, CVT_PKNORM_I16_F32>,
    OnGfx9<"v_cvt_pknorm_i16_f32">;
def V_CVT_PK_NORM_U16_F32 : PackingConversion<[0x295, 0x322, 0x322], VgprV2I16, ModF32, CVT_PKNORM_U16_F32>,
    OnGfx9<"v_cvt_pknorm_u16_f32">;
def V_CVT_PK_I16_I32 : PackingConversion<[0x298, 0x324, 0x324], VgprV2I16, SrcI32, CVT_PK_I16_I32>;
def V_CVT_PK_U16_U32 : PackingConversion<[0x297, 0x323, 0x323], VgprV2I16, SrcI32, CVT_PK_U16_U32>;
def V_CVT_PK_U8_F32 : VOP3<[0x1dd, 0x226, 0x226], [VgprI32], [ModF32, SrcI32, SrcI32], [(amd_cvt_pk_u8 $a, $b, $c)]>;
