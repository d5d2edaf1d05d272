// The special function unit. Only intrinsics and the `afn` flag reach it.

def FlushingUnary : SDTypeProfile<(outs FloatT), (ins FloatT:$a, Ftz:$ftz)>;

// `NAME.approx` on f32, as a node, its intrinsics and its instruction.
multiclass Approximation<string name, dag exact, string bound> {
  let ErrorBound = bound in
  def ptx_ # !tolower(NAME) : SDNode<FlushingUnary, [Lanewise]>, Means<[Flushed<exact>.Dag]>;
  defvar node = !cast<SDNode>("ptx_" # !tolower(NAME));
  def _f : NVVM<name # ".approx.f", node, [KeepDenormals]>;
  def _ftz_f : NVVM<name # ".approx.ftz.f", node, [FlushDenormals]>;
  def _F32 : Inst<(outs F32:$d), (ins F32:$a, Ftz:$ftz), name # ".approx${ftz}.f32 $d, $a", (node $a, $ftz)>;
}
defm EX2_APPROX : Approximation<"ex2", (fexp2 FlushedA), "2 ulp">;
defm LG2_APPROX : Approximation<"lg2", (flog2 FlushedA), "2^-22, absolute from 0.5 to 2 and relative elsewhere">;
defm SIN_APPROX : Approximation<"sin", (fsin FlushedA), "2^-20.5 absolute, from -2 pi to 2 pi">;
defm COS_APPROX : Approximation<"cos", (fcos FlushedA), "2^-20.5 absolute, from -2 pi to 2 pi">;
defm SQRT_APPROX : Approximation<"sqrt", (fsqrt FlushedA), "2^-23 relative">;
defm RSQRT_APPROX : Approximation<"rsqrt", (fdiv "1.0", (fsqrt FlushedA)), "2^-22.9 relative">;
defm RCP_APPROX : Approximation<"rcp", (fdiv "1.0", FlushedA), "1 ulp">;

def : NVVM<"ex2.approx", ptx_ex2_approx, [KeepDenormals]>;
def : NVVM<"ex2.approx.ftz", ptx_ex2_approx, [FlushDenormals]>;
let Predicates = [SM75, NeedsPTX70] in {
  def EX2_APPROX_F16 : Unary<"ex2.approx.f16", F16, (ptx_ex2_approx $a, KeepDenormals)>;
  def EX2_APPROX_F16X2 : Unary<"ex2.approx.f16x2", F16x2, (ptx_ex2_approx $a, KeepDenormals)>;
}
let Predicates = [SM90] in {
  def EX2_APPROX_BF16 : Unary<"ex2.approx.ftz.bf16", BF16, (ptx_ex2_approx $a, FlushDenormals)>;
  def EX2_APPROX_BF16X2 : Unary<"ex2.approx.ftz.bf16x2", BF16x2, (ptx_ex2_approx $a, FlushDenormals)>;
}
def : Legal<[ptx_ex2_approx], [v2f16, v2bf16]>;

def : NVVM<"rsqrt.approx.d", ptx_rsqrt_approx, [KeepDenormals]>;
def : NVVM<"rsqrt.approx.ftz.d", ptx_rsqrt_approx, [FlushDenormals]>;
def RSQRT_APPROX_F64 : Inst<(outs F64:$d), (ins F64:$a, Ftz:$ftz), "rsqrt.approx${ftz}.f64 $d, $a",
                            (ptx_rsqrt_approx $a, $ftz)>;
// It reads and writes only the high words.
def : NVVM<"rcp.approx.ftz.d", ptx_rcp_approx, [FlushDenormals]>;
def RCP_APPROX_F64 : Unary<"rcp.approx.ftz.f64", F64, (ptx_rcp_approx $a, FlushDenormals)>;

defvar FlushedQuotient = [Flushed<(fdiv FlushedA, FlushedB)>.Dag];
let ErrorBound = "2 ulp, for a divisor from 2^-126 to 2^126" in
def ptx_div_approx : SDNode<FlushingBinary>, Means<FlushedQuotient>;
let ErrorBound = "2 ulp" in
def ptx_div_full : SDNode<FlushingBinary>, Means<FlushedQuotient>;
def : NVVM<"div.approx.f", ptx_div_approx, [KeepDenormals]>;
def : NVVM<"div.approx.ftz.f", ptx_div_approx, [FlushDenormals]>;
def : NVVM<"div.full", ptx_div_full, [KeepDenormals]>;
def : NVVM<"div.full.ftz", ptx_div_full, [FlushDenormals]>;
foreach name = ["approx", "full"] in
  def DIV_ # !toupper(name) # _F32 : Inst<(outs F32:$d), (ins F32:$a, F32:$b, Ftz:$ftz),
                                          "div." # name # "${ftz}.f32 $d, $a, $b",
                                          (!cast<SDNode>("ptx_div_" # name) $a, $b, $ftz)>;

defvar MayApproximate = [(allows_approximation $n)];
def approximate_quotient : Pat<(fdiv:$n f32:$a, $b), (ptx_div_approx $a, $b, ModeFtz), MayApproximate>;
def approximate_reciprocal : Pat<(fdiv:$n "1.0", f32:$a), (ptx_rcp_approx $a, ModeFtz), MayApproximate>;
def approximate_inverse_root : Pat<(fdiv:$n "1.0", (fsqrt:$root f32:$a)), (ptx_rsqrt_approx $a, ModeFtz),
                                   MayApproximate # [(allows_approximation $root)]>;
foreach pair = [[fsqrt, ptx_sqrt_approx], [flog2, ptx_lg2_approx], [fsin, ptx_sin_approx], [fcos, ptx_cos_approx]] in {
  defvar exact = pair[0];
  defvar approximate = pair[1];
  def approximate_ # exact : Pat<(exact:$n f32:$a), (approximate $a, ModeFtz), MayApproximate>;
}
// Two ulp are within what a math library's `exp2f` promises.
def exp2_f32 : Pat<(fexp2 f32:$a), (ptx_ex2_approx $a, ModeFtz)>;
def TANH_APPROX_F32 : Unary<"tanh.approx.f32", F32, (ftanh:$n $a)>, When<MayApproximate>, Requires<[SM75, NeedsPTX70]>;
def : Promote<[fexp2, flog2, fsin, fcos, ftanh], [f16, bf16], f32>;
