// Exponents, logarithms and angles. Those of `f16` and `f32` are approximate, and `f64` has only `ldexp` and `frexp`.

def V_EXP_F16 : HalfOf1<[0x41, 0x58, 0x58], EXP>, SpecialUnit;
def V_EXP_F32 : SingleOf1<[0x20, 0x25, 0x25], EXP>, SpecialUnit;
def V_LOG_F16 : HalfOf1<[0x40, 0x57, 0x57], LOG>, SpecialUnit;
def V_LOG_F32 : SingleOf1<[0x21, 0x27, 0x27], LOG>, SpecialUnit;
def V_SIN_F16 : HalfOf1<[0x49, 0x60, 0x60], SIN_HW>, SpecialUnit;
def V_SIN_F32 : SingleOf1<[0x29, 0x35, 0x35], SIN_HW>, SpecialUnit;
def V_COS_F16 : HalfOf1<[0x4a, 0x61, 0x61], COS_HW>, SpecialUnit;
def V_COS_F32 : SingleOf1<[0x2a, 0x36, 0x36], COS_HW>, SpecialUnit;
def V_TRIG_PREOP_F64 : VOP3<[0x292, 0x32f, 0x32f], [VgprF64], [ModF64, SrcI32], [(amd_trig_preop $a, $b)]>, OnDoubles;

def V_CUBEID_F32 : SingleOf3<[0x1c4, 0x20c, 0x20c], (amd_cubeid $a, $b, $c)>;
def V_CUBESC_F32 : SingleOf3<[0x1c5, 0x20d, 0x20d], (amd_cubesc $a, $b, $c)>;
def V_CUBETC_F32 : SingleOf3<[0x1c6, 0x20e, 0x20e], (amd_cubetc $a, $b, $c)>;
def V_CUBEMA_F32 : SingleOf3<[0x1c7, 0x20f, 0x20f], (amd_cubema $a, $b, $c)>;

def : Promote<[fexp2, flog2], [bf16], f32>;
def : Promote<[fexp, fexp10, flog, flog10, fpow, fpowi, fsin, fcos, fldexp], [f16, bf16], f32>;

//===--- The fields of a float ---===//

def V_LDEXP_F32 : VOP3<[0x288, 0x31c, 0x31c], [VgprF32], [ModF32, SrcI32], [(fldexp $a, $b)]>;
def V_LDEXP_F64 : VOP3<[0x284, 0x32b, 0x32b], [VgprF64], [ModF64, SrcI32], [(fldexp $a, $b)]>, OnDoubles;
def V_FREXP_MANT_F16 : HalfOf1<[0x42, 0x59, 0x59], amd_mantissa>;
def V_FREXP_MANT_F32 : SingleOf1<[0x34, 0x40, 0x40], amd_mantissa>;
def V_FREXP_MANT_F64 : DoubleOf1<[0x31, 0x3d, 0x3d], amd_mantissa>;
def V_FREXP_EXP_I16_F16 : Conversion<[0x43, 0x5a, 0x5a], VgprI16, ModF16, amd_exponent>;
def V_FREXP_EXP_I32_F32 : Conversion<[0x33, 0x3f, 0x3f], VgprI32, ModF32, amd_exponent>;
def V_FREXP_EXP_I32_F64 : Conversion<[0x30, 0x3c, 0x3c], VgprI32, ModF64, amd_exponent>, OnDoubles;

def short_exponent : Expand<(fldexp SingleOrDouble:$a, i16:$b), (fldexp $a, (i32 (sext $b)))>;
def wide_exponent : Expand<(fldexp SingleOrDouble:$a, i64:$b),
                           (fldexp $a, (i32 (trunc (smin (smax $b, -4096), 4096))))>;

class FloatFields<TypeSet type, dag exponent> : Pat<(ffrexp type:$a), (amd_mantissa $a)> {
  let Results = [(amd_mantissa $a), exponent];
}
def fields_of_float : FloatFields<SingleOrDouble, (i32 (amd_exponent $a))>;
def fields_of_half : FloatFields<f16, (i32 (sext (i16 (amd_exponent $a))))>;

//===--- Powers ---===//

defvar NeedsNoDenormals = (any_of (flushes_f32), NMayApproximate);
def exp2_f16 : Expand<(fexp2 f16:$a), (EXP $a)>;
def exp2_normal : Expand<(fexp2:$n f32:$a), (EXP $a), [NeedsNoDenormals]>;
defvar PowerIsDenormal = (setcc $a, "-126.0", SETOLT);
def exp2_f32 : Expand<(fexp2 f32:$a), (fldexp (EXP (fadd $a, (select PowerIsDenormal, "64.0", "0.0"))),
                                              (i32 (select PowerIsDenormal, -64, 0)))>;

// `high` and `low` add up to the binary logarithm of the base. Beyond `least` and `most` the power is 0 or infinite.
multiclass PowerOf<SDNode node, string high, string low, string least, string most> {
  defvar product = (fmul $a, high);
  defvar rest = (fma $a, low, (fma $a, high, (fneg product)));
  defvar whole = (froundeven product);
  defvar power = (fldexp (EXP (fadd (fsub product, whole), rest)), (i32 (fptosi_sat whole)));
  def _f32 : Expand<(node f32:$a),
                    (select (setcc $a, most, SETOGT), "inf", (select (setcc $a, least, SETOLT), "0.0", power))>;
  def _approximate : Expand<(node:$n f32:$a), (EXP product), [NMayApproximate]>;
}
defm natural_power : PowerOf<fexp, "1.4426950216293335", "1.925963033500011e-8", "-104.0", "89.0">;
defm decimal_power : PowerOf<fexp10, "3.321928024291992", "7.059536955011936e-8", "-46.0", "39.0">;

// The logarithm of 0 or infinity times an exponent of 0 counts as 0.
defvar PowerOfMagnitude = (fexp2 (FMUL_LEGACY (flog2 (fabs $a)), $b));
defvar ExponentIsWhole = (setcc (ftrunc $b), $b, SETOEQ);
defvar ExponentIsOdd = (setcc (FRACT (fmul $b, "0.5")), "0.5", SETOEQ);
defvar NegativeAndFinite = 0x18;
def pow_f32 : Expand<(fpow f32:$a, $b),
  (select (and (FP_CLASS $a, NegativeAndFinite), (xor ExponentIsWhole, -1)), "NaN",
          (fcopysign PowerOfMagnitude, (select ExponentIsOdd, $a, "1.0")))>;
def powi_f32 : Expand<(fpowi f32:$a, $b), (fcopysign (fexp2 (FMUL_LEGACY (flog2 (fabs $a)), (sitofp $b))),
                                                     (select (i1 (trunc $b)), $a, "1.0"))>;

//===--- Logarithms ---===//

def log2_f16 : Expand<(flog2 f16:$a), (LOG $a)>;
def log2_normal : Expand<(flog2 f32:$a), (LOG $a), [(flushes_f32)]>;
def log2_of_half : Expand<(flog2 (f32 (fpext:$a f16:$half))), (LOG $a)>;
defvar AIsDenormal = (setcc $a, "1.1754943508222875e-38", SETOLT);
def log2_f32 : Expand<(flog2 f32:$a),
                      (fsub (LOG (fldexp $a, (i32 (select AIsDenormal, 32, 0)))), (select AIsDenormal, "32.0", "0.0"))>;

// `high` and `low` add up to the logarithm of 2. Both are positive, so that infinities do not cancel.
class LogarithmBy<SDNode node, string high, string low>
    : Expand<(node f32:$a), (fma (flog2 $a), high, (fmul (flog2 $a), low))>;
def natural_logarithm : LogarithmBy<flog, "0.6931471228599548", "5.7699990475432854e-8">;
def decimal_logarithm : LogarithmBy<flog10, "0.3010299801826477", "1.5481333490135614e-8">;

//===--- Angles ---===//

defvar RadiansToTurns = (fmul $a, "0.15915494309189535");
def sin_f32 : Expand<(fsin f32:$a), (SIN_HW RadiansToTurns)>;
def cos_f32 : Expand<(fcos f32:$a), (COS_HW RadiansToTurns)>;
