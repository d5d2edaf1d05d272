// Special registers: where a thread is in its launch, and counters.

def ReadsWord : SDTypeProfile<(outs i32), (ins)>;
def ptx_read_register : SDNode<SDTypeProfile<(outs i32), (ins Registers:$register)>>, IsPrimitive<"read_register">;
def MOV_SPECIAL : Inst<(outs I32:$d), (ins Registers:$register), "mov.u32 $d, $register", (ptx_read_register $register)>;

// A register that never changes. Its value has at most `width` significant bits.
multiclass Fixed<string name, int width = 0, list<Predicate> predicates = [], string intrinsic = name> {
  def NAME : Register<"%" # name>;
  defvar register = !cast<Register>(NAME);
  let ResultBits = width in
  def ptx_ # !tolower(NAME) : SDNode<ReadsWord>, Means<[(ptx_read_register register)]>;
  defvar node = !cast<SDNode>("ptx_" # !tolower(NAME));
  def _intrinsic : NVVM<"read.ptx.sreg." # intrinsic, node>;
  // The node stays until selection, so that its width is known.
  def _read : Pat<(node), (MOV_SPECIAL register)>, Requires<predicates>;
}

multiclass PerAxis<string name, list<int> widths, list<Predicate> predicates = []> {
  defm _X : Fixed<name # ".x", widths[0], predicates, !subst("_", ".", name) # ".x">;
  defm _Y : Fixed<name # ".y", widths[1], predicates, !subst("_", ".", name) # ".y">;
  defm _Z : Fixed<name # ".z", widths[2], predicates, !subst("_", ".", name) # ".z">;
}

defm TID : PerAxis<"tid", [10, 10, 6]>;
defm NTID : PerAxis<"ntid", [11, 11, 7]>;
defm CTAID : PerAxis<"ctaid", [31, 16, 16]>;
defm NCTAID : PerAxis<"nctaid", [31, 16, 16]>;
foreach name = ["clusterid", "nclusterid", "cluster_ctaid", "cluster_nctaid"] in
  defm !toupper(name) : PerAxis<name, [31, 16, 16], [SM90]>;
foreach name = ["cluster_ctarank", "cluster_nctarank"] in
  defm !toupper(name) : Fixed<name, 0, [SM90], !subst("_", ".", name)>;
defm LANEID : Fixed<"laneid", 5>;
foreach order = ["eq", "le", "lt", "ge", "gt"] in
  defm LANEMASK_ # !toupper(order) : Fixed<"lanemask_" # order, intrinsic = "lanemask." # order>;
foreach name = ["nwarpid", "nsmid", "total_smem_size", "dynamic_smem_size"] in
  defm !toupper(name) : Fixed<name>;
foreach i = !range(32) in
  defm ENVREG # i : Fixed<"envreg" # i>;

def Special : RegisterClass<[]> {
  let Members = !instances<Register>();
}

def ptx_warp_size : SDNode<ReadsWord>, Means<[(const 32)]>;
def : NVVM<"read.ptx.sreg.warpsize", ptx_warp_size>;

// A register whose value can change between two reads.
multiclass Changing<string name, Operand type, string reason> {
  def ptx_ # !tolower(NAME) : SDNode<SDTypeProfile<(outs type), (ins)>, [SideEffects]>, IsOpaque<reason>;
  defvar node = !cast<SDNode>("ptx_" # !tolower(NAME));
  def _intrinsic : NVVM<"read.ptx.sreg." # !subst("_", ".", name), node>;
  def MOV_ # NAME : Inst<(outs type:$d), (ins), "mov.u" # type.Types[0].Bits # " $d, %" # name, (node)>;
}
defm CLOCK : Changing<"clock", I32, "it counts cycles">;
defm CLOCK64 : Changing<"clock64", I64, "it counts cycles">;
defm GLOBALTIMER : Changing<"globaltimer", I64, "it counts nanoseconds">;
defm SMID : Changing<"smid", I32, "the hardware places each block">;
defm WARPID : Changing<"warpid", I32, "the hardware places each warp">;
defm GLOBALTIMER_LO : Changing<"globaltimer_lo", I32, "it counts nanoseconds">;
defm GRIDID : Changing<"gridid", I32, "the driver numbers each launch">;
def : Intrinsic<"llvm.readcyclecounter", ptx_clock64>;
def : Intrinsic<"llvm.readsteadycounter", ptx_globaltimer>;
