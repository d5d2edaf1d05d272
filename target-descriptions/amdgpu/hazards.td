// What has to come between two instructions, for each generation.

def Sgprs : UnitRange<0, 106>;
def VccUnits : UnitRange<106, 2>;
def M0Unit : UnitRange<124, 1>;
def ExecUnits : UnitRange<126, 2>;
def Vgprs : UnitRange<256, 512>; // AGPRs too.
defvar AllScalars = [Sgprs, VccUnits, M0Unit, ExecUnits];
defvar AllRegisters = AllScalars # [Vgprs];
defvar MaskHolders = [Sgprs, VccUnits];

class Writing<list<Trait> traits, list<UnitRange> ranges> : HazardSide<traits, ranges> { let Writes = true; }
class Reading<list<Trait> traits, list<UnitRange> ranges, list<int> operands = []> : HazardSide<traits, ranges> {
  let Reads = true;
  let Operands = operands;
}
class Touching<list<Trait> traits, list<UnitRange> ranges> : Writing<traits, ranges> { let Reads = true; }
class AnyOf<list<Trait> traits> : HazardSide<traits, []>;
class Only<list<Instruction> instructions> : AnyOf<[]> { let Instructions = instructions; }

defvar VectorWrite = Writing<[VectorAlu], [Vgprs]>;
defvar MaskWrite = Writing<[VectorAlu], AllScalars>;
defvar LaneAccess = [ReadsLane, WritesLane];

//===--- gfx9: wait states ---===//

// A jump and the fetch after it take at least two states.
let Repeats = 16, AtExits = 2 in def NoOperation : HazardFix<S_NOP>;
class States<HazardSide earlier, HazardSide later, int distance, Predicate processors = GFX9>
    : Hazard<earlier, later, distance, NoOperation>, Requires<[processors]>;

defvar ExecWrite = Writing<[VectorAlu], [ExecUnits]>;
def : States<MaskWrite, Reading<[VectorMemory], AllScalars>, 5>;
def : States<MaskWrite, Reading<[VectorAlu], AllScalars>, 2>;
def : States<MaskWrite, Reading<LaneAccess, AllScalars, [1]>, 4>;
def : States<Writing<[VectorAlu], [VccUnits]>, Only<[V_DIV_FMAS_F32, V_DIV_FMAS_F64]>, 4>;
def : States<ExecWrite, AnyOf<[Dpp, VectorMemory]>, 5>;
def : States<ExecWrite, AnyOf<LaneAccess # [Matrix, PermutesLanes]>, 4>;
def : States<Writing<[ScalarAlu], [M0Unit]>, AnyOf<[Message]>, 1>;
def : States<VectorWrite, Reading<[ReadsLane], [Vgprs]>, 1>;
def : States<Writing<[], [Vgprs]>, Reading<[Dpp], [Vgprs]>, 2>;
def : States<VectorWrite, Reading<[PermutesLanes], [Vgprs]>, 2, HasGfx950>;

let Unless = [Transcendental] in def ReadByPlainVector : Reading<[VectorAlu], [Vgprs]>;
def : States<Writing<[Transcendental], [Vgprs]>, ReadByPlainVector, 1>;

// A result that goes to one half is forwarded late. LLVM takes the first bit of `op_sel_hi` to mean that too.
let FlagsClear = HIGH_FROM_LOW in def PackedWrite : Writing<[Packed], [Vgprs]>;
let FlagsSet = FROM_HALF in def MixedWrite : Writing<[MixedPrecision], [Vgprs]>;
foreach write = [Writing<[WritesHalf], [Vgprs]>, PackedWrite, MixedWrite] in
  def : States<write, Touching<[VectorAlu], [Vgprs]>, 1>;

// A store reads data of over 64 bits late.
let MinWidth = 3 in def WideStoreData : Reading<[VectorMemory], [Vgprs]>;
def : States<WideStoreData, VectorWrite, 2>;

// After a page fault, a run of memory instructions of one kind is replayed from its start. So in a run that loads, none
// may overwrite what any of them reads, and none may store.
multiclass Replay<list<Trait> kind> {
  defvar run = kind # [Invalidation];
  def _Load : Writing<kind, []>;
  let SelfOverlap = true in def _LoadOverAddress : Writing<kind, []>;
  let Stores = true in def _Store : AnyOf<kind>;
  defvar load = !cast<HazardSide>(NAME # _Load);
  defvar load_over_address = !cast<HazardSide>(NAME # _LoadOverAddress);
  let Uncounted = run in {
    def : States<Reading<kind, AllRegisters>, Writing<kind, AllRegisters>, 1>;
    def : States<load, !cast<HazardSide>(NAME # _Store), 1>;
    def : States<load, load_over_address, 1>;
    def : States<load_over_address, AnyOf<run>, 1>;
  }
}
defm VectorRun : Replay<[VectorMemory]>;
defm ScalarRun : Replay<[ScalarMemory]>;

//===--- gfx9: dot and matrix products ---===//

defvar VectorUnits = [VectorAlu, VectorMemory, DataShare];
let Unless = [Matrix] in {
  def OtherUse : Touching<VectorUnits, [Vgprs]>;
  def OtherWrite : Writing<VectorUnits, [Vgprs]>;
}
let Unless = [Matrix, DotProduct] in def PlainWrite : Writing<[VectorAlu], [Vgprs]>;
defvar FactorRead = Reading<[Matrix], [Vgprs], [0, 1]>;
defvar SumRead = Reading<[Matrix], [Vgprs], [2]>;

// Only the sum is forwarded, and only between products of one kind.
defvar DotWrite = Writing<[DotProduct], [Vgprs]>;
let SparesSameOpcode = true in def : States<DotWrite, OtherUse, 3>;
def : States<DotWrite, Reading<[DotProduct], [Vgprs], [0, 1]>, 3>;

def : States<PlainWrite, Reading<[Matrix], [Vgprs]>, 2>;

class MatrixWrite<int passes, list<Trait> with, list<Trait> unless = []> : Writing<[Matrix], [Vgprs]> {
  let With = [!cast<Trait>("Passes" # passes)] # with;
  let Unless = unless;
}
class NarrowSumRead<int passes> : Reading<[Matrix], [Vgprs], [2]> {
  let With = [!cast<Trait>("Passes" # passes)];
  let Unless = [SingleMatrix, DoublePrecision];
}

// The states until a product's result can be touched by another instruction, be a factor, and be part of a sum.
multiclass ResultStates<HazardSide write, int other, int factor, int sum, Predicate processors = GFX9> {
  def : States<write, OtherUse, other, processors>;
  def : States<write, FactorRead, factor, processors>;
  let SparesSameRegisters = true in def : States<write, SumRead, sum, processors>;
}

foreach passes = [2, 4, 8, 16] in {
  defvar narrow = MatrixWrite<passes, [], [SingleMatrix, DoublePrecision]>;
  defm : ResultStates<narrow, !add(passes, 3), !add(passes, 3), !add(passes, 1)>;
  defvar longer = !add(passes, 3, !ne(passes, 2));
  defm : ResultStates<narrow, longer, longer, !add(passes, 2), HasGfx950>;
  def : States<NarrowSumRead<passes>, OtherWrite, !sub(passes, 1)>;
  defm : ResultStates<MatrixWrite<passes, [SingleMatrix]>, !add(passes, 2), !add(passes, 2), passes>;
}
def : States<MatrixWrite<2, []>, SumRead, 2>;

defvar SmallDoubles = MatrixWrite<4, [DoublePrecision]>;
defvar LargeDoubles = MatrixWrite<8, [DoublePrecision]>;
defvar MemoryRead = Reading<[VectorMemory, DataShare], [Vgprs]>;
defm : ResultStates<SmallDoubles, 6, 6, 4>;
def : States<SmallDoubles, SumRead, 4>;
def : States<SmallDoubles, MemoryRead, 9>;
defm : ResultStates<LargeDoubles, 11, 11, 9>;
defm : ResultStates<LargeDoubles, 19, 19, 17, HasGfx950>;
def : States<LargeDoubles, MemoryRead, 18>;
let With = [DoublePrecision] in def DoubleProduct : AnyOf<[Matrix]>;
def : States<DoubleProduct, Only<[V_FMA_F64]>, 2>;

//===--- gfx11 and gfx12: dependency counters ---===//

class Dependency<int mask, bit after = false> : HazardFix<S_WAITCNT_DEPCTR> {
  let Mask = [mask];
  let After = after;
}
defvar VectorResults = 0x0fff;
defvar ScalarResults = 0xfffe;
defvar MaskResults = 0xf1ff;
defvar VccResults = 0xfffd;

defvar VectorRead = Reading<[VectorAlu], [Vgprs]>;
let Counted = [VectorAlu], EndedBy = [VectorMemory, DataShare] in {
  let EndedByTwo = [Transcendental] in
  def : Hazard<Writing<[Transcendental], [Vgprs]>, VectorRead, 6, Dependency<VectorResults>>, Requires<[HasTransUseHazard]>;
  // In wave64, a result that is forwarded across a change of exec may lack one half.
  let Between = [Writing<[ScalarAlu], [ExecUnits]>] in
  def : Hazard<VectorWrite, VectorRead, 8, Dependency<VectorResults>>, Requires<[GFX11, Wave64]>;
}

// A branch may read VCC, and a call writes its return address.
defvar ScalarUnit = [ScalarAlu, Jump];

// In wave64, a mask that a vector instruction has read may be served stale after the next write.
let MasksOnly = true in def MaskRead : Reading<[VectorAlu], MaskHolders>;
let Predicates = [GFX11, Wave64] in {
  def : Hazard<MaskRead, Writing<ScalarUnit, MaskHolders>, Forever, Dependency<ScalarResults, true>>;
  def : Hazard<MaskRead, Writing<[VectorAlu], [Sgprs]>, Forever, Dependency<MaskResults, true>>;
  def : Hazard<MaskRead, Writing<[VectorAlu], [VccUnits]>, Forever, Dependency<VccResults, true>>;
}

// On gfx12 the same holds for any SGPR that a vector instruction has read, but the wait can come just before a read.
let Predicates = [GFX12], Before = [Reading<[VectorAlu], MaskHolders>], EndedBy = [ScalarMemory, BufferMemory] in {
  def : Hazard<Writing<ScalarUnit, MaskHolders>, Reading<ScalarUnit # [VectorAlu], MaskHolders>, Forever,
               Dependency<ScalarResults>>;
  def : Hazard<Writing<[VectorAlu], [Sgprs]>, Reading<[VectorAlu], [Sgprs]>, Forever, Dependency<MaskResults>>;
  def : Hazard<Writing<[VectorAlu], [VccUnits]>, Reading<[VectorAlu], [VccUnits]>, Forever, Dependency<VccResults>>;
}

def VectorNoOperation : HazardFix<V_NOP>;
let Counted = [VectorAlu] in def : Hazard<Writing<[Matrix], [Vgprs]>, FactorRead, 1, VectorNoOperation>, Requires<[RDNA]>;
