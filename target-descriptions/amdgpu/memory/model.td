// The memory model: the cache bits of volatile and atomic accesses, and what goes before and after them and fences.

// On gfx12 any store of system scope needs the waits of a volatile one.
def Caches : MemoryModel<[VectorMemory], Local, 24>;
def FENCE : Instruction<(outs), (ins), "", [(fence:$m)]>;

//===--- Writing caches back, and emptying them ---===//

defvar OldCacheControl = [(set 26, 6, 0x38), (opcode 18, 8)];
def ControlGfx9 : Layout<64, "<${a?0} sc0><${a?4} sc1>", OldCacheControl # [(Unsigned $a, 14, 1, ?, 3, 15, 1)]>;
def ControlGfx11 : Layout<64, "", OldCacheControl>;
def CacheScope : Coding<!foreach(scope, !range(4), (numbers !mul(scope, 8), !mul(scope, 8), scope, ScopeTexts[scope]))>;
def ControlGfx12 : Layout<96, "<$a>", [(set 24, 8, 0xee), (opcode 14, 8), (set 0, 7, 124), (CacheScope $a, 50, 2)]>;

// The operand is a cache policy, of which only the scope counts.
class CacheControl<Layout layout, list<int> opcodes, list<TypeSet> operands> : Encoded<opcodes, [], operands, []> {
  let Forms = [(form layout, Mnemonics, opcodes, Generations)];
  let Opaque = "It changes only what caches hold.";
  let Traits = MoreTraits;
}
def BUFFER_WBL2 : CacheControl<ControlGfx9, [40, -1, -1], [Imm32]>, Is<[VectorMemory]>;
def BUFFER_INV : CacheControl<ControlGfx9, [41, -1, -1], [Imm32]>, Is<[Invalidation]>;
def BUFFER_GL0_INV : CacheControl<ControlGfx11, [-1, 43, -1], []>, Is<[Invalidation]>;
def BUFFER_GL1_INV : CacheControl<ControlGfx11, [-1, 44, -1], []>, Is<[Invalidation]>;
def GLOBAL_INV : CacheControl<ControlGfx12, [-1, -1, 43], [Imm32]>, Is<[Invalidation]>;
def GLOBAL_WB : CacheControl<ControlGfx12, [-1, -1, 44], [Imm32]>, Is<[VectorMemory]>;

// These waits are requests: those that find nothing under way are dropped.
class Steps<list<dag> steps> : Sequence<(ins), steps>;
defvar AwaitLoadsGfx11 = (S_WAITCNT 0x3f7);
def AwaitLoads : Steps<[(when GFX9, (S_WAITCNT 0xf70)), (when GFX11, AwaitLoadsGfx11), (when GFX12, (S_WAIT_LOADCNT 0))]>;
def AwaitStores : Steps<[(when GFX9, (S_WAITCNT 0xf70)), (when GFX11, (S_WAITCNT_VSCNT 0)), (when GFX12, (S_WAIT_STORECNT 0))]>;
def AwaitLocal : Steps<[(when GFX9, (S_WAITCNT 0xc07f)), (when GFX11, (S_WAITCNT 0xfc07)), (when GFX12, (S_WAIT_DSCNT 0))]>;
def AwaitScalars : Steps<[(S_WAIT_KMCNT 0)]>;

def WriteBackAgent : Steps<[(when GFX9, (BUFFER_WBL2 16))]>;
def WriteBackSystem : Steps<[(when GFX9, (BUFFER_WBL2 17)), (when GFX12, (GLOBAL_WB 24))]>;
// On gfx11 no load may be under way when a cache is emptied.
def InvalidateGroup : Steps<[(when GFX9, (BUFFER_INV 1)), (when GFX11, AwaitLoadsGfx11, (BUFFER_GL0_INV)),
                             (when GFX12, (GLOBAL_INV 8))]>;
defvar InvalidateGfx11 = (when GFX11, AwaitLoadsGfx11, (BUFFER_GL1_INV), (BUFFER_GL0_INV));
def InvalidateAgent : Steps<[(when GFX9, (BUFFER_INV 16)), InvalidateGfx11, (when GFX12, (GLOBAL_INV 16))]>;
def InvalidateSystem : Steps<[(when GFX9, (BUFFER_INV 17)), InvalidateGfx11, (when GFX12, (GLOBAL_INV 24))]>;

//===--- What the rules speak of ---===//

def GroupSpansCaches : Condition<(any_of (all_of GFX9, ThreadGroupSplit), (all_of RDNA, (none_of CuMode))),
                                 "a work-group on several compute units">;
def GroupIsUnordered : Condition<(any_of RDNA, ThreadGroupSplit), "a work-group whose accesses may pass each other">;

defvar InSystem = [SystemScope, SystemOneSpace];
// None of these processors has clusters, so one is as wide as the agent.
defvar InAgent = [AgentScope, AgentOneSpace, ClusterScope, ClusterOneSpace];
defvar InGroup = [WorkgroupScope, WorkgroupOneSpace];
defvar AcrossSpaces = [SystemScope, AgentScope, ClusterScope, WorkgroupScope];
defvar Cached = [Flat, Global, Constant];

defvar Updates = [Updating, UpdatingBlindly];
defvar Transfers = [Loading, Storing];
defvar Ordered = [Monotonic, Acquire, Release, AcqRel, SeqCst];
defvar Acquires = [Acquire, AcqRel, SeqCst];
defvar Releases = [Release, AcqRel, SeqCst];

class Before<list<Sequence> sequences> { list<Sequence> Before = sequences; }
class After<list<Sequence> sequences> { list<Sequence> After = sequences; }
class Sets<int policy> { int Bits = policy; }

// For the scopes that reach beyond one compute unit's cache.
multiclass BeyondUnit<list<Member> kinds, list<Member> orderings, list<Sequence> before, list<Sequence> after> {
  let Before = before, After = after in {
    def : MemoryRule<kinds, orderings, InSystem # InAgent, Cached>;
    def : MemoryRule<kinds, orderings, InGroup, Cached>, Requires<[GroupSpansCaches]>;
  }
}

//===--- Cache bits ---===//

class CacheBits<list<Predicate> predicates, list<Member> kinds, list<Member> scopes, int policy>
    : MemoryRule<kinds, Ordered, scopes, Cached>, Requires<predicates>, Sets<policy>;
def : CacheBits<[GFX9], Transfers, InGroup # InSystem, 1>;
def : CacheBits<[GFX9], Transfers, InAgent # InSystem, 16>;
def : CacheBits<[GFX9], Updates, InSystem, 16>;
def : CacheBits<[GFX11], [Loading], InAgent # InSystem, 1>;
def : CacheBits<[GFX11, GroupSpansCaches], [Loading], InGroup, 1>;
def : CacheBits<[GFX12, GroupSpansCaches], Transfers # Updates, InGroup, 8>;
def : CacheBits<[GFX12], Transfers # Updates, InAgent, 16>;
def : CacheBits<[GFX12], Transfers # Updates, InSystem, 24>;

// A volatile access goes all the way, and is done before the next one begins.
class Unordering<list<Member> kinds, list<Predicate> predicates>
    : MemoryRule<kinds, [NotAtomic, Unordered], [], Cached>, Requires<predicates>;
let Volatile = [true] in {
  def : Unordering<Transfers, [GFX9]>, Sets<17>;
  def : Unordering<[Loading], [GFX11]>, Sets<5>;
  def : Unordering<[Storing], [GFX11]>, Sets<4>;
  def : Unordering<Transfers, [GFX12]>, Sets<24>;
  def : Unordering<[Storing], [GFX12]>, Before<[AwaitLoads, AwaitScalars, AwaitStores]>;
  def : Unordering<[Loading], []>, After<[AwaitLoads]>;
  def : Unordering<[Storing], []>, After<[AwaitStores]>;
}
let OnlyNontemporal = true in {
  let Volatile = [false] in {
    def : Unordering<Transfers, [GFX9]>, Sets<2>;
    def : Unordering<[Loading], [GFX11]>, Sets<6>;
    def : Unordering<[Storing], [GFX11]>, Sets<7>;
  }
  def : Unordering<Transfers, [GFX12]>, Sets<1>;
}

//===--- Release ---===//

defvar Releasers = [Storing, Fencing] # Updates;
def : MemoryRule<Releasers, Releases, InAgent, Cached>, Before<[WriteBackAgent]>;
def : MemoryRule<Releasers, Releases, InSystem, Cached>, Before<[WriteBackSystem]>;

// A sequentially consistent load waits as a release does.
let Before = [AwaitLoads, AwaitStores] in {
  def : MemoryRule<[], Releases, InSystem # InAgent, Cached>;
  let Predicates = [GroupIsUnordered] in {
    def : MemoryRule<[], Releases, InGroup, Cached>;
    def : MemoryRule<Transfers # Updates, Releases, AcrossSpaces, [Local]>;
  }
}
def : MemoryRule<[], Releases, AcrossSpaces, []>, Before<[AwaitLocal]>;

//===--- Acquire ---===//

defm : BeyondUnit<[Fencing], [Acquire], [AwaitLoads, AwaitStores], []>;
def : MemoryRule<[Fencing], [Acquire], AcrossSpaces, []>, Before<[AwaitLocal]>;

defm : BeyondUnit<[Loading, Updating], Acquires, [], [AwaitLoads]>;
defm : BeyondUnit<[UpdatingBlindly], Acquires, [], [AwaitStores]>;
let Predicates = [RDNA, CuMode] in {
  def : MemoryRule<[Loading, Updating], [AcqRel, SeqCst], InGroup, Cached>, After<[AwaitLoads]>;
  def : MemoryRule<[UpdatingBlindly], [AcqRel, SeqCst], InGroup, Cached>, After<[AwaitStores]>;
}
def : MemoryRule<[Loading] # Updates, Acquires, AcrossSpaces, [Flat, Local]>, After<[AwaitLocal]>;

defvar Acquirers = [Loading, Fencing] # Updates;
def : MemoryRule<Acquirers, Acquires, InSystem, Cached>, After<[InvalidateSystem]>;
def : MemoryRule<Acquirers, Acquires, InAgent, Cached>, After<[InvalidateAgent]>;
let Predicates = [GroupSpansCaches], After = [InvalidateGroup] in {
  def : MemoryRule<Acquirers, Acquires, InGroup, Cached>;
  def : MemoryRule<[Loading] # Updates, Acquires, AcrossSpaces, [Local]>;
}
