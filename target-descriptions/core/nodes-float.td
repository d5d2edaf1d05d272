// Generic floating-point nodes. They round to nearest and follow the function's denormal mode, unless they say
// otherwise. In a dag, a string such as "0.5" is a float constant.

def fadd : SDNode<FloatBinary, [Lanewise, Commutative]>;
def fsub : SDNode<FloatBinary, [Lanewise]>;
def fmul : SDNode<FloatBinary, [Lanewise, Commutative]>;
def fdiv : SDNode<FloatBinary, [Lanewise]>;
def frem : SDNode<FloatBinary, [Lanewise]>;
defm fma : IntrinsicNode<"fma", FloatTernary, [Lanewise, Commutative]>;
// Fused or not, as suits the target.
defm fmuladd : IntrinsicNode<"fmuladd", FloatTernary, [Lanewise, Commutative], [(fadd (fmul $a, $b), $c)]>;
defm fsqrt : IntrinsicNode<"sqrt", FloatUnary, [Lanewise]>;

// These three change the sign bit and nothing else.
def fneg : SDNode<FloatUnary, [Lanewise]>;
defm fabs : IntrinsicNode<"fabs", FloatUnary, [Lanewise]>;
defm fcopysign : IntrinsicNode<"copysign", FloatBinary, [Lanewise]>;
defm fcanonicalize : IntrinsicNode<"canonicalize", FloatUnary, [Lanewise], [(fmul $a, "1.0")]>;

// A NaN loses to a number in `fminnum` and `fminimumnum`, and wins in `fminimum`. Only `fminnum` may take either of
// two zeros.
defm fminnum : IntrinsicNode<"minnum", FloatBinary, [Lanewise, Commutative]>;
defm fmaxnum : IntrinsicNode<"maxnum", FloatBinary, [Lanewise, Commutative]>;
defm fminimumnum : IntrinsicNode<"minimumnum", FloatBinary, [Lanewise, Commutative]>;
defm fmaximumnum : IntrinsicNode<"maximumnum", FloatBinary, [Lanewise, Commutative]>;
defm fminimum : IntrinsicNode<"minimum", FloatBinary, [Lanewise, Commutative],
                              [(select (setcc $a, $b, SETUO), "NaN", (fminimumnum $a, $b))]>;
defm fmaximum : IntrinsicNode<"maximum", FloatBinary, [Lanewise, Commutative],
                              [(select (setcc $a, $b, SETUO), "NaN", (fmaximumnum $a, $b))]>;

defm ffloor : IntrinsicNode<"floor", FloatUnary, [Lanewise]>;
defm fceil : IntrinsicNode<"ceil", FloatUnary, [Lanewise]>;
defm ftrunc : IntrinsicNode<"trunc", FloatUnary, [Lanewise]>;
defm froundeven : IntrinsicNode<"roundeven", FloatUnary, [Lanewise]>;
def : Intrinsic<"llvm.rint", froundeven>;
def : Intrinsic<"llvm.nearbyint", froundeven>;
// Ties go away from zero. The fraction is exact, and that of an infinity is a NaN, which adds nothing.
defm fround : IntrinsicNode<"round", FloatUnary, [Lanewise], [
  (fadd (ftrunc $a), (fcopysign (select (setcc (fabs (fsub $a, (ftrunc $a))), "0.5", SETOGE), "1.0", "0.0"), $a))]>;

defm fexp2 : IntrinsicNode<"exp2", FloatUnary, [Lanewise]>;
defm flog2 : IntrinsicNode<"log2", FloatUnary, [Lanewise]>;
defm fexp : IntrinsicNode<"exp", FloatUnary, [Lanewise]>;
defm fexp10 : IntrinsicNode<"exp10", FloatUnary, [Lanewise]>;
defm flog : IntrinsicNode<"log", FloatUnary, [Lanewise]>;
defm flog10 : IntrinsicNode<"log10", FloatUnary, [Lanewise]>;
defm fpow : IntrinsicNode<"pow", FloatBinary, [Lanewise]>;
defm fsin : IntrinsicNode<"sin", FloatUnary, [Lanewise]>;
defm fcos : IntrinsicNode<"cos", FloatUnary, [Lanewise]>;
defm ftanh : IntrinsicNode<"tanh", FloatUnary, [Lanewise]>;

def FloatAndExponent : SDTypeProfile<(outs FloatT), (ins FloatT:$a, IntT:$b)>;
defm fpowi : IntrinsicNode<"powi", FloatAndExponent, [Lanewise]>;
// `a` times 2 to the power of `b`, and the reverse, which gives a magnitude in [0.5, 1).
defm fldexp : IntrinsicNode<"ldexp", FloatAndExponent, [Lanewise]>;
defm ffrexp : IntrinsicNode<"frexp", SDTypeProfile<(outs FloatT, i32), (ins FloatT:$a)>, [Lanewise]>;

// `mask` is a constant with a bit for each class, as LLVM numbers them.
defm is_fpclass : IntrinsicNode<"is.fpclass", SDTypeProfile<(outs i1), (ins FloatT:$a, i32:$mask)>, [Lanewise]>;

def fpext : SDNode<FloatToFloat, [Lanewise]>;
def fptrunc : SDNode<FloatToFloat, [Lanewise]>;
def sitofp : SDNode<IntToFloat, [Lanewise]>;
def uitofp : SDNode<IntToFloat, [Lanewise]>;
def fptosi : SDNode<FloatToInt, [Lanewise]>;
def fptoui : SDNode<FloatToInt, [Lanewise]>;
// These clamp to the result's range, and give 0 for a NaN.
defm fptosi_sat : IntrinsicNode<"fptosi.sat", FloatToInt, [Lanewise]>;
defm fptoui_sat : IntrinsicNode<"fptoui.sat", FloatToInt, [Lanewise]>;
foreach name = ["l", "ll"] in {
  defm name # rint : IntrinsicNode<name # "rint", FloatToInt, [Lanewise], [(fptosi (froundeven $a))]>;
  defm name # round : IntrinsicNode<name # "round", FloatToInt, [Lanewise], [(fptosi (fround $a))]>;
}

// Primitives for the meanings of instructions that state their own rounding. They keep denormals in every mode.
def RoundedUnary : SDTypeProfile<(outs FloatT), (ins FloatT:$a, Rounding:$mode)>;
def RoundedBinary : SDTypeProfile<(outs FloatT), (ins FloatT:$a, FloatT:$b, Rounding:$mode)>;
def fadd_rounded : SDNode<RoundedBinary, [Lanewise, Commutative]>;
def fmul_rounded : SDNode<RoundedBinary, [Lanewise, Commutative]>;
def fdiv_rounded : SDNode<RoundedBinary, [Lanewise]>;
def fma_rounded : SDNode<SDTypeProfile<(outs FloatT), (ins FloatT:$a, FloatT:$b, FloatT:$c, Rounding:$mode)>,
                         [Lanewise, Commutative]>;
def fsqrt_rounded : SDNode<RoundedUnary, [Lanewise]>;
def fintegral_rounded : SDNode<RoundedUnary, [Lanewise]>;
def fptrunc_rounded : SDNode<SDTypeProfile<(outs FloatT), (ins FloatU:$a, Rounding:$mode)>, [Lanewise]>;
def RoundedIntToFloat : SDTypeProfile<(outs FloatT), (ins IntT:$a, Rounding:$mode)>;
def sitofp_rounded : SDNode<RoundedIntToFloat, [Lanewise]>;
def uitofp_rounded : SDNode<RoundedIntToFloat, [Lanewise]>;
// A zero of the same sign in place of a denormal.
def fflush : SDNode<FloatUnary, [Lanewise]>;

// Of the two floats around an inexact result, the odd one keeps what a second rounding, to bfloat, needs to know. An
// exact zero takes the sign that rounding upward gives it, as it does when rounding to nearest.
class RoundedToOdd<dag operands, dag operation> : SDNode<SDTypeProfile<(outs f32), operands>> {
  defvar below = (f32 !con(operation, !setdagop((ins Downward), !getdagop(operation))));
  defvar above = (f32 !con(operation, !setdagop((ins Upward), !getdagop(operation))));
  let Meaning = [(select (i1 (trunc (i32 (bitcast below)))), below, above)];
}
def fptrunc_odd : RoundedToOdd<(ins f64:$a), (fptrunc_rounded $a)>;
def sitofp_odd : RoundedToOdd<(ins IntT:$a), (sitofp_rounded $a)>;
def uitofp_odd : RoundedToOdd<(ins IntT:$a), (uitofp_rounded $a)>;
def fma_odd : RoundedToOdd<(ins bf16:$a, bf16:$b, bf16:$c), (fma_rounded (f32 (fpext $a)), (fpext $b), (fpext $c))>;
