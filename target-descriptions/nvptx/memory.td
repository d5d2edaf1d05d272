// Loads and stores, with their orderings and scopes.

def SystemScope : SyncScope<"">;
def DeviceScope : SyncScope<"device">;
def ClusterScope : SyncScope<"cluster">, Requires<[SM90]>;
def BlockScope : SyncScope<"block">;
def ThreadScope : SyncScope<"singlethread">;

def ScopeModifier : Enum;
def NoScope : Member<ScopeModifier, "">;
def Sys : Member<ScopeModifier, ".sys">;
def Gpu : Member<ScopeModifier, ".gpu">;
def Cluster : Member<ScopeModifier, ".cluster">;
def Cta : Member<ScopeModifier, ".cta">;

// PTX has no scope below the block.
def ScopeOf : KeyedTable<[SyncScopes], ScopeModifier> {
  let Rows = [(row SystemScope, Sys), (row DeviceScope, Gpu), (row ClusterScope, Cluster),
              (row BlockScope, Cta), (row ThreadScope, Cta)];
}

def Semantics : Enum;
def Weak : Member<Semantics, "">;
def Volatile : Member<Semantics, ".volatile">;
def Mmio : Member<Semantics, ".mmio.relaxed">;
def Relaxed : Member<Semantics, ".relaxed">;
def Acquiring : Member<Semantics, ".acquire">;
def Releasing : Member<Semantics, ".release">;
def AcquiringAndReleasing : Member<Semantics, ".acq_rel">;
def Sequential : Member<Semantics, ".sc">;

defvar RelaxedOrderings = [Unordered, Monotonic];
defvar AtMostRelaxed = [NotAtomic, Unordered, Monotonic];

// By ordering, volatility, address space, and whether there is `.mmio`. A sequentially consistent access has a fence
// before it, and so needs only the semantics `strong` itself.
class AccessSemantics<Member strong, list<Member> orderings> : KeyedTable<[Ordering, Number, Number, Number], Semantics> {
  let Partial = true;
  let Rows = [
    (row ?, ?, [Const, Local, Param], ?, Weak),
    (row NotAtomic, 0, ?, ?, Weak),
    (row RelaxedOrderings, 0, ?, ?, Relaxed),
    (row RelaxedOrderings, 1, Global, 1, Mmio),
    (row AtMostRelaxed, 1, ?, ?, Volatile),
    (row orderings, ?, ?, ?, strong),
  ];
}
def LoadSemanticsOf : AccessSemantics<Acquiring, [Acquire, AcqRel, SeqCst]>;
def StoreSemanticsOf : AccessSemantics<Releasing, [Release, AcqRel, SeqCst]>;

// By semantics, volatility and the scope that is asked for.
def AccessScopeOf : KeyedTable<[Semantics, Number, ScopeModifier], ScopeModifier> {
  let Rows = [(row Weak, ?, ?, NoScope), (row Volatile, ?, ?, NoScope), (row ?, 1, ?, Sys), (row ?, ?, Gpu, Gpu),
              (row ?, ?, Cluster, Cluster), (row ?, ?, Cta, Cta), (row ?, ?, ?, Sys)];
}

def Cache : Enum;
def Coherent : Member<Cache, "">;
def NonCoherent : Member<Cache, ".nc">;

// By address space and invariance. The cache behind `.nc` never sees a write, so it serves only memory that nothing
// writes during the launch. A volatile or atomic load is never invariant.
def CacheOf : KeyedTable<[Number, Number], Cache> {
  let Rows = [(row Global, 1, NonCoherent), (row ?, ?, Coherent)];
}

// By the width in memory, and whether the sign is extended. The register's class gives the instruction.
def AccessTypeOf : KeyedTable<[Number, Number], DataType> {
  let Partial = true;
  let Rows = [(row 8, 0, Type_b8), (row 16, 0, Type_b16), (row 32, 0, Type_b32), (row 64, 0, Type_b64),
              (row 8, 1, Type_s8), (row 16, 1, Type_s16), (row 32, 1, Type_s32)];
}

class AccessModifiers<KeyedTable table, int signed = 0> {
  defvar semantics = (table (ordering $m), (is_volatile $m), (address_space $m), PTX82);
  dag Operands = (ins Semantics:$semantics, ScopeModifier:$scope, StateSpace:$space, DataType:$type);
  dag Values = (modifiers semantics:$semantics,
                          (AccessScopeOf semantics, (is_volatile $m), (ScopeOf (sync_scope $m))):$scope,
                          SpaceOfAccess:$space, (AccessTypeOf (access_bits $m), signed):$type);
}

// `count` registers as an instruction names them.
class Elements<int count, Operand kind> : Group<"v", count, kind> {
  string Suffix = !if(!eq(count, 1), "", ".v" # count);
  string List = !if(!eq(count, 1), "$v0", Text);
}

class Load<SDNode node, Elements elements, int signed = 0>
    : Inst<elements.Outs, !con((ins Address:$p, Cache:$cache), AccessModifiers<LoadSemanticsOf>.Operands),
           "ld${semantics}${scope}${space}${cache}" # elements.Suffix # "${type} " # elements.List # ", $p", (node:$m $p)>,
      WithModifiers<!con(AccessModifiers<LoadSemanticsOf, signed>.Values,
                         (modifiers (CacheOf (address_space $m), (is_invariant $m)):$cache))>;

class UniformLoad<SDNode node, Elements elements>
    : Inst<elements.Outs, (ins Address:$p, DataType:$type),
           "ldu.global" # elements.Suffix # "${type} " # elements.List # ", $p", (node:$m $p)>,
      WithModifiers<(modifiers (AccessTypeOf (access_bits $m), 0):$type)>, When<[(is_uniform_access $m)]>;

class Store<SDNode node, Elements elements>
    : Inst<(outs), !con((ins Address:$p), elements.Ins, AccessModifiers<StoreSemanticsOf>.Operands),
           "st${semantics}${scope}${space}" # elements.Suffix # "${type} $p, " # elements.List,
           !con((node:$m $p), !setdagop(Named<elements.Ins>.Dag, node))>,
      WithModifiers<AccessModifiers<StoreSemanticsOf>.Values>;

multiclass Accesses<int count, int width, list<Predicate> predicates = []> {
  defvar suffix = !if(!eq(count, 1), "", !cast<string>(count));
  defvar loaded = Elements<count, ByWidth<"R", width>.Kind>;
  let Predicates = predicates in {
    def LD # NAME : Load<!cast<SDNode>("load" # suffix), loaded>;
    def ST # NAME : Store<!cast<SDNode>("store" # suffix), Elements<count, ByWidth<"B", width>.Kind>>;
  }
  if !empty(predicates) then
    def LDU # NAME : UniformLoad<!cast<SDNode>("load" # suffix), loaded>;
}

defvar Has256BitAccess = [SM100, PTX88];
foreach width = [16, 32, 64] in {
  defm _B # width : Accesses<1, width>;
  defm _V2_B # width : Accesses<2, width>;
  defm _V4_B # width : Accesses<4, width, !if(!eq(width, 64), Has256BitAccess, [])>;
  def LD_S # width : Load<sextload, Elements<1, ByWidth<"Int", width>.Kind>, signed = 1>;
}
defm _V8_B32 : Accesses<8, 32, Has256BitAccess>;

def : VectorAccess<[2, 4], [8, 16, 32]>;
def : VectorAccess<[2], [64]>;
let Spaces = [Global], PlainOnly = true, Predicates = Has256BitAccess in {
  def : VectorAccess<[4], [64]>;
  def : VectorAccess<[8], [32]>;
}

foreach kind = ["i", "f", "p"] in {
  def : NVVM<"ldu.global." # kind, uniform_load>;
  def : NVVM<"ldg.global." # kind, invariant_load>;
}

//===--- Extensions and truncations that an access does by itself ---===//

defvar IsOrdinary = (none_of (is_uniform_access $m));
defvar FillsRegister = (equal (access_bits $m), (bit_width $m));
def zext_of_load : Pat<(ConvertedInt (zext (ConvertedInt (load:$m $p)))), (load:$m $p)>;
def sext_of_load : Pat<(ConvertedInt (sext (ConvertedInt (load:$m $p)))), (sextload:$m $p), [FillsRegister, IsOrdinary]>;
def sext_inreg_of_load : Pat<(sext_inreg (load:$m $p), imm:$c), (sextload:$m $p), [(equal (access_bits $m), $c), IsOrdinary]>;
def sext_inreg_of_wide_load : Pat<(sext_inreg (zext:$wide (ConvertedInt (load:$m $p))), imm:$c), (sextload:$m $p),
                                  [(equal (access_bits $m), $c), IsOrdinary, (one_use $wide)]>;
def store_of_trunc : Pat<(store:$m $p, (ConvertedInt (trunc $a))), (store:$m $p, $a)>;
