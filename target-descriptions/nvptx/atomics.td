// Fences and atomic updates. The engine makes a loop of `atomic_cas` for an update that has no instruction here.

// By ordering, and whether a fence can work one way.
def FenceSemanticsOf : KeyedTable<[Ordering, Number], Semantics> {
  let Rows = [(row SeqCst, ?, Sequential), (row Acquire, 1, Acquiring), (row Release, 1, Releasing),
              (row ?, ?, AcquiringAndReleasing)];
}
def FENCE : Inst<(outs), (ins Semantics:$semantics, ScopeModifier:$scope), "fence${semantics}${scope}", (fence:$m)>,
            WithModifiers<(modifiers (FenceSemanticsOf (ordering $m), (all_of SM90, PTX86)):$semantics,
                                     (ScopeOf (sync_scope $m)):$scope)>;

foreach level = ["cta", "gl", "sys"] in
  defm MEMBAR_ # !toupper(level) : Synchronizes<"membar." # level, "membar." # level, (ins), "fence">;
defm FENCE_CLUSTER : Synchronizes<"fence.sc.cluster", "fence.sc.cluster", (ins), "fence", [SM90]>;

// A sequentially consistent update has a fence before it, and then needs only `after_fence`.
class UpdateSemantics<Member after_fence> : KeyedTable<[Ordering], Semantics> {
  let Rows = [(row AtMostRelaxed, Relaxed), (row Acquire, Acquiring), (row Release, Releasing),
              (row AcqRel, AcquiringAndReleasing), (row SeqCst, after_fence)];
}
def UpdateSemanticsOf : UpdateSemantics<AcquiringAndReleasing>;
def CasSemanticsOf : UpdateSemantics<Acquiring>;

// By address space. The other spaces have no `atom`.
def AtomicSpaceOf : KeyedTable<[Number], StateSpace> {
  let Partial = true;
  let Rows = [(row Generic, InGeneric), (row Global, InGlobal), (row Shared, InShared), (row SharedCluster, InSharedCluster)];
}

defvar AtomPrefix = "atom${semantics}${scope}${space}.";
class AtomicInstruction<dag results, dag operands, string syntax, SDNode node, KeyedTable semantics>
    : Instruction<results, !con((ins Address:$p), operands, (ins Semantics:$semantics, ScopeModifier:$scope, StateSpace:$space)),
                  syntax, [!con((node:$m $p), !setdagop(Named<operands>.Dag, node))]>,
      WithModifiers<(modifiers (semantics (ordering $m)):$semantics, (ScopeOf (sync_scope $m)):$scope,
                               (AtomicSpaceOf (address_space $m)):$space)>;

class Atom<string operation, Operand type, SDNode node>
    : AtomicInstruction<(outs type:$d), (ins type:$a), AtomPrefix # operation # " $d, $p, $a;", node, UpdateSemanticsOf>;

foreach width = [32, 64] in {
  defvar type = ByWidth<"I", width>.Kind;
  def ATOM_EXCH_B # width : Atom<"exch.b" # width, ByWidth<"B", width>.Kind, atomic_xchg>;
  def ATOM_ADD_U # width : Atom<"add.u" # width, type, atomic_add>;
  def ATOM_AND_B # width : Atom<"and.b" # width, type, atomic_and>;
  def ATOM_OR_B # width : Atom<"or.b" # width, type, atomic_or>;
  def ATOM_XOR_B # width : Atom<"xor.b" # width, type, atomic_xor>;
  def ATOM_MAX_S # width : Atom<"max.s" # width, type, atomic_max>;
  def ATOM_MIN_S # width : Atom<"min.s" # width, type, atomic_min>;
  def ATOM_MAX_U # width : Atom<"max.u" # width, type, atomic_umax>;
  def ATOM_MIN_U # width : Atom<"min.u" # width, type, atomic_umin>;
  def atomic_sub_i # width : Pat<(atomic_sub:$m $p, type:$a), (atomic_add:$m $p, (sub 0, $a))>;
}
def ATOM_INC_U32 : Atom<"inc.u32", I32, atomic_uinc_wrap>;
def ATOM_DEC_U32 : Atom<"dec.u32", I32, atomic_udec_wrap>;

// In global memory this one flushes denormals. LLVM IR lets an atomic update have a float environment of its own.
def ATOM_ADD_F32 : Atom<"add.f32", F32, atomic_fadd>;
def ATOM_ADD_F64 : Atom<"add.f64", F64, atomic_fadd>;
def ATOM_ADD_F16 : Atom<"add.noftz.f16", F16, atomic_fadd>, Requires<[PTX63]>;
def ATOM_ADD_F16X2 : Atom<"add.noftz.f16x2", F16x2, atomic_fadd>, Requires<[PTX62]>;
def ATOM_ADD_BF16 : Atom<"add.noftz.bf16", BF16, atomic_fadd>, Requires<[SM90]>;
def ATOM_ADD_BF16X2 : Atom<"add.noftz.bf16x2", BF16x2, atomic_fadd>, Requires<[SM90]>;

foreach width = [16, 32, 64] in {
  defvar type = ByWidth<"I", width>.Kind;
  def ATOM_CAS_B # width : AtomicInstruction<(outs type:$d), (ins type:$a, type:$b),
                                             AtomPrefix # "cas.b" # width # " $d, $p, $a, $b;", atomic_cas, CasSemanticsOf>,
                           Requires<!if(!eq(width, 16), [PTX63], []<Predicate>)>;
}
// The scope `.sys` on 128 bits came one version after the instruction.
def ATOM_CAS_B128 : AtomicInstruction<
  (outs Int64:$d0, Int64:$d1), (ins Int64:$a0, Int64:$a1, Int64:$b0, Int64:$b1),
  !strconcat("{ .reg .b128 %old, %expected, %new; mov.b128 %expected, {$a0, $a1}; mov.b128 %new, {$b0, $b1}; ",
             AtomPrefix, "cas.b128 %old, $p, %expected, %new; mov.b128 {$d0, $d1}, %old; }"),
  atomic_cas_pair, CasSemanticsOf>, Requires<[SM90, NeedsPTX84]>;

// An intrinsic for a generic update names its ordering and its scope.
foreach pair = [["add.gen.i", "add"], ["add.gen.f", "fadd"], ["exch.gen.i", "xchg"], ["max.gen.i", "max"],
                ["min.gen.i", "min"], ["inc.gen.i", "uinc_wrap"], ["dec.gen.i", "udec_wrap"], ["and.gen.i", "and"],
                ["or.gen.i", "or"], ["xor.gen.i", "xor"], ["cas.gen.i", "cas"]] in {
  defvar node = !cast<SDNode>("atomic_" # pair[1]);
  def : NVVM<"atomic." # pair[0] # ".cta", node, [Monotonic, BlockScope]>;
  def : NVVM<"atomic." # pair[0] # ".sys", node, [Monotonic, SystemScope]>;
}
