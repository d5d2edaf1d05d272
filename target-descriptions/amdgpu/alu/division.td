// Exact quotients, remainders and square roots, from the hardware's approximations.

def V_RCP_F16 : HalfOf1<[0x3d, 0x54, 0x54], RCP>, SpecialUnit;
def V_RCP_F32 : SingleOf1<[0x22, 0x2a, 0x2a], RCP>, SpecialUnit;
def V_RCP_F64 : DoubleOf1<[0x25, 0x2f, 0x2f], RCP>, SpecialUnitOnDoubles;
def V_RCP_IFLAG_F32 : SingleOf1<[0x23, 0x2b, 0x2b], RCP_IFLAG>, SpecialUnit;
def V_RSQ_F16 : HalfOf1<[0x3f, 0x56, 0x56], RSQ>, SpecialUnit;
def V_RSQ_F32 : SingleOf1<[0x24, 0x2e, 0x2e], RSQ>, SpecialUnit;
def V_RSQ_F64 : DoubleOf1<[0x26, 0x31, 0x31], RSQ>, SpecialUnitOnDoubles;
def V_SQRT_F16 : HalfOf1<[0x3e, 0x55, 0x55], amd_sqrt>, SpecialUnit;
def V_SQRT_F32 : SingleOf1<[0x27, 0x33, 0x33], amd_sqrt>, SpecialUnit;
def V_SQRT_F64 : DoubleOf1<[0x28, 0x34, 0x34], amd_sqrt>, SpecialUnitOnDoubles;

def V_DIV_SCALE_F32 : VOP3<[0x1e0, 0x2fc, 0x2fc], [VgprF32, LaneMask], [NegF32, NegF32, NegF32],
                           [(DIV_SCALE $a, $b, $c)]>;
def V_DIV_SCALE_F64 : VOP3<[0x1e1, 0x2fd, 0x2fd], [VgprF64, LaneMask], [NegF64, NegF64, NegF64],
                           [(DIV_SCALE $a, $b, $c)]>, OnDoubles;
def V_DIV_FMAS_F32 : VOP3<[0x1e2, 0x237, 0x237], [VgprF32], [ModF32, ModF32, ModF32, InVcc],
                          [(DIV_FMAS $a, $b, $c, $f)]>;
def V_DIV_FMAS_F64 : VOP3<[0x1e3, 0x238, 0x238], [VgprF64], [ModF64, ModF64, ModF64, InVcc],
                          [(DIV_FMAS $a, $b, $c, $f)]>, OnDoubles;
def V_DIV_FIXUP_F16 : HalfOf3<[0x207, 0x254, 0x254], (DIV_FIXUP $a, $b, $c)>;
def V_DIV_FIXUP_F32 : SingleOf3<[0x1de, 0x227, 0x227], (DIV_FIXUP $a, $b, $c)>;
def V_DIV_FIXUP_F64 : DoubleOf3<[0x1df, 0x228, 0x228], (DIV_FIXUP $a, $b, $c)>;

//===--- Integers of 32 bits ---===//

// Half a unit more in the dividend keeps the quotient further from an integer than the reciprocal's error can move it.
defvar ReciprocalOfB = (RCP_IFLAG (f32 (uitofp $b)));
def short_quotient : Expand<(udiv i32:$a, $b), (fptoui_sat (fmul (fadd (f32 (uitofp $a)), "0.5"), ReciprocalOfB)),
                            [(at_most (active_bits $a), 21)]>;
def short_remainder : Expand<(urem i32:$a, $b), (sub $a, (mul (udiv $a, $b), $b)), [(at_most (active_bits $a), 21)]>;
def : Promote<[udiv, urem], [i16], i32>;
defvar ShortDividend = (f32 (sitofp $a));
def short_signed_quotient : Expand<(sdiv i16:$a, $b),
  (fptosi (fmul (fadd ShortDividend, (fcopysign "0.5", ShortDividend)), (RCP_IFLAG (f32 (sitofp $b)))))>;

// 2^32 / b from below, improved by a step of Newton's method. The quotient that it gives is at most 2 too small.
defvar FirstInverse = (i32 (fptoui_sat (fmul ReciprocalOfB, "4294966784.0")));
defvar WordInverse = (add FirstInverse, (mulhu FirstInverse, (mul (sub 0, $b), FirstInverse)));
defvar LowQuotient = (mulhu $a, WordInverse);
defvar HighRemainder = (sub $a, (mul LowQuotient, $b));
class LessDivisor<dag remainder> {
  dag Dag = (umin remainder, (sub remainder, $b));
}
class OneIfRoomFor<dag remainder> {
  dag Dag = (i32 (zext (setcc remainder, $b, SETUGE)));
}
def word_quotient : Expand<(udiv i32:$a, $b), (add (add LowQuotient, OneIfRoomFor<HighRemainder>.Dag),
                                                   OneIfRoomFor<LessDivisor<HighRemainder>.Dag>.Dag)>;
def word_remainder : Expand<(urem i32:$a, $b), LessDivisor<LessDivisor<HighRemainder>.Dag>.Dag>;

def signed_quotient : Expand<(sdiv WordOrWider:$a, $b),
  (sub (xor (udiv (abs $a), (abs $b)), (sra (xor $a, $b), TopBit)), (sra (xor $a, $b), TopBit))>;
def signed_remainder : Expand<(srem WordOrWider:$a, $b),
                              (sub (xor (urem (abs $a), (abs $b)), (sra $a, TopBit)), (sra $a, TopBit))>;
defvar NeitherIsNegative = [AIsNonNegative, (less (active_bits $b), BitsOfA)];
def quotient_of_non_negative : Expand<(sdiv $a, $b), (udiv $a, $b), NeitherIsNegative>;
def remainder_of_non_negative : Expand<(srem $a, $b), (urem $a, $b), NeitherIsNegative>;

//===--- Integers of 64 bits ---===//

// 1 / b, too small by about 2^-44 of itself: more than all the roundings can add.
defvar WideDivisor = (f64 (uitofp $b));
defvar LowInverse = (fma (RCP WideDivisor), (fma (fneg WideDivisor), (RCP WideDivisor), "0.9999999999999432"),
                         (RCP WideDivisor));

// The first estimate leaves a quotient below 2^22, and the second one of at most 1.
defvar FirstEstimate = (i64 (fptoui (fmul (f64 (uitofp $a)), LowInverse)));
defvar FirstRest = (sub $a, (mul FirstEstimate, $b));
defvar SecondEstimate = (i64 (zext (i32 (fptoui_sat (fmul (f64 (uitofp FirstRest)), LowInverse)))));
defvar SecondRest = (sub FirstRest, (mul SecondEstimate, $b));
def wide_quotient : Expand<(udiv i64:$a, $b),
                           (add FirstEstimate, (zext (add (i32 (trunc SecondEstimate)),
                                                          OneIfRoomFor<SecondRest>.Dag)))>;
def wide_remainder : Expand<(urem i64:$a, $b), (sub SecondRest, (select (setcc SecondRest, $b, SETUGE), $b, 0))>;

//===--- Quotients of floats ---===//

// A step of Newton's method: `estimate` of `numerator` / `denominator` gains its residual times `inverse`.
class NewtonStep<dag numerator, dag denominator, dag estimate, dag inverse> {
  dag Residual = (fma (fneg denominator), estimate, numerator);
  dag Dag = (fma Residual, inverse, estimate);
}
class BetterInverse<dag denominator, dag inverse> : NewtonStep<(value "1.0"), denominator, inverse, inverse>;

// The last step of a division, which makes it exact. `f32` refines the quotient once before it, and `f64` the inverse.
class LastStep<dag numerator, dag denominator, bit is_single> {
  defvar once = BetterInverse<denominator, (RCP denominator)>.Dag;
  dag Inverse = !if(is_single, once, BetterInverse<denominator, once>.Dag);
  defvar first = (fmul numerator, Inverse);
  dag Estimate = !if(is_single, NewtonStep<numerator, denominator, first, Inverse>.Dag, first);
  dag Residual = NewtonStep<numerator, denominator, Estimate, Inverse>.Residual;
}
foreach type = [f32, f64] in {
  defvar numerator = (type (DIV_SCALE $a, $b, $a));
  defvar last = LastStep<numerator, (type (DIV_SCALE $b, $b, $a)), !eq(type, f32)>;
  def quotient_ # type : Expand<(fdiv type:$a, $b),
                                (DIV_FIXUP (DIV_FMAS last.Residual, last.Inverse, last.Estimate, (second numerator)),
                                           $b, $a)>;
}

// An inexact quotient is at least 2^-23 of itself away from a tie, and this one is within about 2^-24.
defvar WidenedDividend = (f32 (fpext $a));
defvar WidenedDivisor = (f32 (fpext $b));
def quotient_f16 : Expand<(fdiv f16:$a, $b), (DIV_FIXUP (fptrunc NewtonStep<
    WidenedDividend, WidenedDivisor, (fmul WidenedDividend, (RCP WidenedDivisor)), (RCP WidenedDivisor)>.Dag), $b, $a)>;

def HalfOrSingle : TypeList<[f16, f32]>;
defvar NMayApproximate = (allows_approximation $n);
def approximate_quotient : Expand<(fdiv:$n HalfOrSingle:$a, $b), (fmul:$n $a, (RCP $b)), [NMayApproximate]>;
def approximate_inverse : Expand<(fdiv:$n "1.0", HalfOrSingle:$b), (RCP $b), [NMayApproximate]>;
def approximate_inverse_root : Expand<(fdiv:$n "1.0", (amd_sqrt HalfOrSingle:$b)), (RSQ $b), [NMayApproximate]>;
def half_by_inverse : Expand<(fdiv:$n f16:$a, $b), (fmul $a, (RCP $b)), [(allows_reciprocal $n)]>;
defvar PlainLastStep = LastStep<(value $a), (value $b), false>;
def approximate_quotient_f64 : Expand<(fdiv:$n f64:$a, $b),
  (fma PlainLastStep.Residual, PlainLastStep.Inverse, PlainLastStep.Estimate), [NMayApproximate]>;

// The operands that `DIV_SCALE` gives may need denormals. Mantissas never do, and a denormal quotient is flushed
// anyway.
defvar OfMantissas = LastStep<(amd_mantissa $a), (amd_mantissa $b), true>;
defvar ExponentOfQuotient = (i32 (sub (amd_exponent $a), (amd_exponent $b)));
def flushed_quotient : Expand<(fdiv f32:$a, $b),
  (DIV_FIXUP (fldexp (fma OfMantissas.Residual, OfMantissas.Inverse, OfMantissas.Estimate), ExponentOfQuotient), $b,
             $a),
  [(flushes_f32)]>;

//===--- Square roots ---===//

def root_f16 : Expand<(fsqrt f16:$a), (amd_sqrt $a)>;
def approximate_root : Expand<(fsqrt:$n f32:$a), (amd_sqrt $a), [NMayApproximate]>;

// Below `limit`, `a` is scaled up by 2^`exponent`, so that no residual is a denormal.
class ScaledRadicand<string limit, int exponent> {
  defvar is_small = (setcc $a, limit, SETOLT);
  dag Dag = (fldexp $a, (i32 (select is_small, exponent, 0)));
  dag Undo = (i32 (select is_small, !div(exponent, -2), 0));
}

// The root is the approximation or a neighbour of it. Beside 0 and infinity the residuals are NaNs or 0.
defvar SingleRadicand = ScaledRadicand<"5.421010862427522e-20", 64>;
defvar NearRoot = (amd_sqrt SingleRadicand.Dag);
class NeighbourOfRoot<int step> {
  dag Dag = (f32 (bitcast (add (i32 (bitcast NearRoot)), step)));
  dag Residual = (fma (fneg Dag), NearRoot, SingleRadicand.Dag);
}
def root_f32 : Expand<(fsqrt f32:$a), (fldexp
  (select (setcc NeighbourOfRoot<1>.Residual, "0.0", SETOGT), NeighbourOfRoot<1>.Dag,
          (select (setcc NeighbourOfRoot<-1>.Residual, "0.0", SETOLE), NeighbourOfRoot<-1>.Dag, NearRoot)),
  SingleRadicand.Undo)>;

// Goldschmidt's method improves the root and half its inverse together, and two steps of Newton's follow.
defvar DoubleRadicand = ScaledRadicand<"1.2882297539194267e-231", 256>;
defvar FirstRoot = (fmul DoubleRadicand.Dag, (RSQ DoubleRadicand.Dag));
defvar FirstHalfInverse = (fmul (RSQ DoubleRadicand.Dag), "0.5");
defvar RootError = (fma (fneg FirstHalfInverse), FirstRoot, "0.5");
class BetterRoot<dag root> : NewtonStep<DoubleRadicand.Dag, root, root,
                                        (fma FirstHalfInverse, RootError, FirstHalfInverse)>;
defvar ZeroOrPlusInfinity = 0x260;
def root_f64 : Expand<(fsqrt f64:$a), (select (FP_CLASS $a, ZeroOrPlusInfinity), $a,
  (fldexp BetterRoot<BetterRoot<(fma FirstRoot, RootError, FirstRoot)>.Dag>.Dag, DoubleRadicand.Undo))>;

def finite_rsq_f32 : Expand<(RSQ_CLAMP f32:$a),
                            (fmaxnum (fminnum (RSQ $a), "3.4028234663852886e38"), "-3.4028234663852886e38")>;
def finite_rsq_f64 : Expand<(RSQ_CLAMP f64:$a),
                            (fmaxnum (fminnum (RSQ $a), "1.7976931348623157e308"), "-1.7976931348623157e308")>;
