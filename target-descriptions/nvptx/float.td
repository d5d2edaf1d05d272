// Float arithmetic that is exact but for its one rounding.

//===--- Nodes that state their rounding and whether they flush ---===//

class ExplicitNode<dag operands, dag exact, list<SDNodeProperty> properties = []>
    : SDNode<SDTypeProfile<(outs FloatT), !con(operands, (ins Rounding:$mode, Ftz:$ftz))>, properties # [Lanewise]>,
      Means<[Flushed<exact>.Dag]>;
defvar OneFloat = (ins FloatT:$a);
defvar TwoFloats = (ins FloatT:$a, FloatT:$b);
def ptx_add : ExplicitNode<TwoFloats, (fadd_rounded FlushedA, FlushedB, $mode), [Commutative]>;
def ptx_sub : ExplicitNode<TwoFloats, (fadd_rounded FlushedA, (fneg FlushedB), $mode)>;
def ptx_mul : ExplicitNode<TwoFloats, (fmul_rounded FlushedA, FlushedB, $mode), [Commutative]>;
def ptx_div : ExplicitNode<TwoFloats, (fdiv_rounded FlushedA, FlushedB, $mode)>;
def ptx_rcp : ExplicitNode<OneFloat, (fdiv_rounded "1.0", FlushedA, $mode)>;
def ptx_sqrt : ExplicitNode<OneFloat, (fsqrt_rounded FlushedA, $mode)>;
def ptx_fma : ExplicitNode<(ins FloatT:$a, FloatT:$b, FloatT:$c), (fma_rounded FlushedA, FlushedB, FlushedC, $mode),
                           [Commutative]>;

foreach name = ["add", "mul", "div", "rcp", "sqrt", "fma"] in foreach rounding = Roundings in {
  defvar node = !cast<SDNode>("ptx_" # name);
  def : NVVM<name # "." # rounding.Name # ".f", node, [rounding.Mode, KeepDenormals]>;
  def : NVVM<name # "." # rounding.Name # ".ftz.f", node, [rounding.Mode, FlushDenormals]>;
  def : NVVM<name # "." # rounding.Name # ".d", node, [rounding.Mode, KeepDenormals]>;
}
def : NVVM<"sqrt.f", fsqrt>;

//===--- The float types ---===//

class FloatFormat<string suffix, Operand kind, list<Predicate> arithmetic = [], list<Predicate> fused = arithmetic> {
  string Suffix = suffix;
  Operand Kind = kind;
  list<Predicate> Arithmetic = arithmetic; // What `add`, `sub` and `mul` need.
  list<Predicate> Fused = fused;           // What `fma` needs.
  bit Flushes = !eq(kind.Types[0].Kind, FloatKind);
  bit AnyRounding = !ge(kind.Types[0].Bits, 32);
}
def Single : FloatFormat<"f32", F32>;
def Double : FloatFormat<"f64", F64>;
def Half : FloatFormat<"f16", F16>;
def HalfPair : FloatFormat<"f16x2", F16x2>;
def Brain : FloatFormat<"bf16", BF16, [SM90], [SM80]>;
def BrainPair : FloatFormat<"bf16x2", BF16x2, [SM90], [SM80]>;
def SinglePair : FloatFormat<"f32x2", F32x2, [SM100]>;

// The instruction for `node`, and the rule by which it serves `generic` in the function's denormal mode.
multiclass Arithmetic<string mnemonic, FloatFormat format, int arity, SDNode node, dag generic, dag rounding,
                      list<Predicate> predicates> {
  defvar sources = Group<"x", arity, format.Kind>;
  defvar values = !setdagop(Named<sources.Ins>.Dag, node);
  defvar mode = !if(format.AnyRounding, (node $mode), (node ToNearestEven));
  def NAME : Inst<(outs format.Kind:$d), !con(sources.Ins, (ins Round:$round), !if(format.Flushes, (ins Ftz:$ftz), (ins))),
                  mnemonic # "${round}" # !if(format.Flushes, "${ftz}.", ".") # format.Suffix # " $d, "
                    # !interleave(!foreach(name, sources.Names, "$" # name), ", "),
                  !con(values, mode, !if(format.Flushes, (node $ftz), (node KeepDenormals)))>,
             WithModifiers<!if(format.AnyRounding, (modifiers (RoundOf $mode):$round), (modifiers RN:$round))>,
             Requires<predicates>;
  defvar inst = !cast<Instruction>(NAME);
  def _generic : Pat<generic, !con(!setdagop(values, inst), (inst (const rounding)),
                                   !if(format.Flushes, (inst ModeFtz), (inst)))>,
                 Requires<predicates>;
}

// With no rounding modifier ptxas may fuse, so that form is kept for operations that allow it.
defvar FusableIfAllowed = (choose (allows_contraction $n), Fusable, RN);
defvar Nearest = (RoundOf ToNearestEven);

foreach format = [Single, Double, Half, HalfPair, Brain, BrainPair, SinglePair] in {
  defvar type = format.Kind;
  defvar id = !toupper(format.Suffix);
  defm ADD_ # id : Arithmetic<"add", format, 2, ptx_add, (fadd:$n type:$x0, $x1), FusableIfAllowed, format.Arithmetic>;
  defm SUB_ # id : Arithmetic<"sub", format, 2, ptx_sub, (fsub:$n type:$x0, $x1), FusableIfAllowed, format.Arithmetic>;
  defm MUL_ # id : Arithmetic<"mul", format, 2, ptx_mul, (fmul:$n type:$x0, $x1), FusableIfAllowed, format.Arithmetic>;
  defm FMA_ # id : Arithmetic<"fma", format, 3, ptx_fma, (fma type:$x0, $x1, $x2), Nearest, format.Fused>;

  let Predicates = format.Fused in {
    def fmuladd_ # format.Suffix : Expand<(fmuladd:$n type:$a, $b, $c), (fma:$n $a, $b, $c)>;
    defvar fusable = [(allows_contraction $n), (allows_contraction $product), (one_use $product)];
    def fuse_sum_ # format.Suffix : Pat<(fadd:$n (fmul:$product type:$a, $b), $c), (fma $a, $b, $c), fusable>;
  }
}

foreach format = [Single, Double] in {
  defvar type = format.Kind;
  defvar id = !toupper(format.Suffix);
  defm DIV_ # id : Arithmetic<"div", format, 2, ptx_div, (fdiv type:$x0, $x1), Nearest, []>;
  defm RCP_ # id : Arithmetic<"rcp", format, 1, ptx_rcp, (fdiv "1.0", type:$x0), Nearest, []>;
  defm SQRT_ # id : Arithmetic<"sqrt", format, 1, ptx_sqrt, (fsqrt type:$x0), Nearest, []>;
}
def fma_with_rounding : Pat<(fma_rounded f32:$a, $b, $c, $mode), (ptx_fma $a, $b, $c, $mode, KeepDenormals)>;

// Before sm_90 the only arithmetic on bfloat is `fma`. Adding -0 changes no product.
foreach type = [bf16, v2bf16] in let Predicates = [SM80] in {
  def fadd_by_fma_ # type : Pat<(fadd type:$a, $b), (fma $a, "1.0", $b)>;
  def fsub_by_fma_ # type : Pat<(fsub type:$a, $b), (fma $b, "-1.0", $a)>;
  let Cost = 1 in def fmul_by_fma_ # type : Pat<(fmul type:$a, $b), (fma $a, $b, "-0.0")>;
}

// A float has over twice the bits of these, so rounding a sum, product, quotient or root twice does no harm.
def : Promote<[fadd, fsub, fmul, fdiv, fsqrt], [f16, bf16], f32>;

//===--- Signs ---===//

foreach format = [Single, Double] in {
  defvar id = !toupper(format.Suffix);
  def NEG_ # id : Unary<"neg." # format.Suffix, format.Kind, (fneg $a)>;
  def ABS_ # id : Unary<"abs." # format.Suffix, format.Kind, (fabs $a)>;
  // The sign comes first.
  def COPYSIGN_ # id : Binary<"copysign." # format.Suffix, format.Kind, (fcopysign $b, $a)>;
}
foreach format = [Half, HalfPair, Brain, BrainPair] in {
  defvar id = !toupper(format.Suffix);
  def NEG_ # id : Unary<"neg." # format.Suffix, format.Kind, (fneg $a)>, Requires<format.Fused>;
  def ABS_ # id : Unary<"abs." # format.Suffix, format.Kind, (fabs $a)>, Requires<format.Fused # [PTX65]>;
}
def ptx_abs_ftz : SDNode<FloatUnary, [Lanewise]>, Means<[(fabs (fflush $a))]>;
def ABS_FTZ_F32 : Unary<"abs.ftz.f32", F32, (ptx_abs_ftz $a)>;
foreach name = ["fabs", "fabs.f", "fabs.d"] in def : NVVM<name, fabs>;
foreach name = ["fabs.ftz", "fabs.ftz.f"] in def : NVVM<name, ptx_abs_ftz>;

//===--- Minimum and maximum, which order -0 below +0 ---===//

def FlushingBinary : SDTypeProfile<(outs FloatT), (ins FloatT:$a, FloatT:$b, Ftz:$ftz)>;

multiclass Extremum<string name, SDNode number, SDNode either_zero, SDNode propagating> {
  def ptx_ # !tolower(NAME) : SDNode<FlushingBinary, [Commutative]>, Means<[(number FlushedA, FlushedB)]>;
  defvar node = !cast<SDNode>("ptx_" # name);
  def _f : NVVM<"f" # name # ".f", node, [KeepDenormals]>;
  def _ftz_f : NVVM<"f" # name # ".ftz.f", node, [FlushDenormals]>;
  def _d : NVVM<"f" # name # ".d", number>;
  def _either_zero : Expand<(either_zero:$n AnyValue:$a, $b), (number:$n $a, $b)>;

  defvar flushing = (ins F32:$a, F32:$b, Ftz:$ftz);
  def _F32 : Inst<(outs F32:$d), flushing, name # "${ftz}.f32 $d, $a, $b", (node $a, $b, $ftz)>;
  def _f32 : Pat<(number f32:$a, $b), (node $a, $b, ModeFtz)>;
  def _NAN_F32 : Inst<(outs F32:$d), flushing, name # "${ftz}.NaN.f32 $d, $a, $b", (propagating $a, $b)>,
                 WithModifiers<(modifiers (flushes_f32):$ftz)>, Requires<[SM80]>;
  def _F64 : Binary<name # ".f64", F64, (number $a, $b)>;
  foreach format = [Half, HalfPair, Brain, BrainPair] in let Predicates = [SM80] in {
    def _ # !toupper(format.Suffix) : Binary<name # "." # format.Suffix, format.Kind, (number $a, $b)>;
    def _NAN_ # !toupper(format.Suffix) : Binary<name # ".NaN." # format.Suffix, format.Kind, (propagating $a, $b)>;
  }
  def _promoted : Promote<[number], [f16, bf16], f32>;
}
defm MIN : Extremum<"min", fminimumnum, fminnum, fminimum>;
defm MAX : Extremum<"max", fmaximumnum, fmaxnum, fmaximum>;

// Beyond 4096 either way, every exponent gives the same result.
def short_exponent : Expand<(fldexp $a, i16:$b), (fldexp $a, (i32 (sext $b)))>;
def wide_exponent : Expand<(fldexp $a, i64:$b), (fldexp $a, (i32 (trunc (smin (smax $b, -4096), 4096))))>;
