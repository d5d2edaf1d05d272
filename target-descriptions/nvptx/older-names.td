// Intrinsics that LLVM has replaced, and that libraries and front ends still write.

foreach size = ["s", "i", "ll"] in {
  def : NVVM<"max." # size, smax>;
  def : NVVM<"min." # size, smin>;
  def : NVVM<"max.u" # size, umax>;
  def : NVVM<"min.u" # size, umin>;
}
foreach size = ["i", "ll"] in def : NVVM<"abs." # size, abs>;
foreach width = [32, 64] in def : NVVM<"brev" # width, bitreverse>;
def : NVVM<"clz.i", ctlz>;
def : NVVM<"popc.i", ctpop>;

// The intrinsic `name` as other nodes.
multiclass Spelled<string name, dag results, dag operands, dag meaning, list<SDNodeProperty> properties = []> {
  def ptx_ # NAME : SDNode<SDTypeProfile<results, operands>, properties>, Means<[meaning]>;
  def _intrinsic : Intrinsic<"llvm." # name, !cast<SDNode>("ptx_" # !tolower(NAME))>;
}
defm clz_ll : Spelled<"nvvm.clz.ll", (outs i32), (ins i64:$a), (trunc (ctlz $a))>;
defm popc_ll : Spelled<"nvvm.popc.ll", (outs i32), (ins i64:$a), (trunc (ctpop $a))>;
defm rotate_b32 : Spelled<"nvvm.rotate.b32", (outs i32), (ins i32:$a, i32:$b), (fshl $a, $a, $b)>;
defm rotate_b64 : Spelled<"nvvm.rotate.b64", (outs i64), (ins i64:$a, i32:$b), (fshl $a, $a, (zext $b))>;
defm rotate_right_b64 : Spelled<"nvvm.rotate.right.b64", (outs i64), (ins i64:$a, i32:$b), (fshr $a, $a, (zext $b))>;
defm swap_words : Spelled<"nvvm.swap.lo.hi.b64", (outs i64), (ins i64:$a), (fshl $a, $a, 32)>;
defm f2i_bits : Spelled<"nvvm.bitcast.f2i", (outs i32), (ins f32:$a), (bitcast $a)>;
defm i2f_bits : Spelled<"nvvm.bitcast.i2f", (outs f32), (ins i32:$a), (bitcast $a)>;
defm d2ll_bits : Spelled<"nvvm.bitcast.d2ll", (outs i64), (ins f64:$a), (bitcast $a)>;
defm ll2d_bits : Spelled<"nvvm.bitcast.ll2d", (outs f64), (ins i64:$a), (bitcast $a)>;

def SingleOrDouble : TypeList<[f32, f64]>;
defm from_fp16 : Spelled<"convert.from.fp16", (outs SingleOrDouble), (ins i16:$a), (fpext (f16 (bitcast $a)))>;
defm to_fp16 : Spelled<"convert.to.fp16", (outs i16), (ins SingleOrDouble:$a), (bitcast (f16 (fptrunc $a)))>;
def : NVVM<"h2f", ptx_from_fp16>;

defvar Barrier = Orders # [Convergent];
defvar IsNotZero = (setcc $a, 0, SETNE);
defm barrier0 : Spelled<"nvvm.barrier0", (outs), (ins), (ptx_bar_sync 0), Barrier>;
defm barrier0_popc : Spelled<"nvvm.barrier0.popc", (outs i32), (ins i32:$a), (ptx_bar_red_popc 0, IsNotZero), Barrier>;
defm barrier0_and : Spelled<"nvvm.barrier0.and", (outs i32), (ins i32:$a), (zext (ptx_bar_red_and 0, IsNotZero)), Barrier>;
defm barrier0_or : Spelled<"nvvm.barrier0.or", (outs i32), (ins i32:$a), (zext (ptx_bar_red_or 0, IsNotZero)), Barrier>;
foreach name = ["bar.sync", "barrier.n"] in def : NVVM<name, ptx_bar_sync>;
def : NVVM<"barrier", ptx_bar_sync_count>;
def : NVVM<"barrier.sync", ptx_barrier_sync>;
def : NVVM<"barrier.sync.cnt", ptx_barrier_sync_count>;

def : NVVM<"atomic.load.add", atomic_fadd, [Monotonic, DeviceScope]>;
def : NVVM<"atomic.load.inc.32", atomic_uinc_wrap, [Monotonic, DeviceScope]>;
def : NVVM<"atomic.load.dec.32", atomic_udec_wrap, [Monotonic, DeviceScope]>;
