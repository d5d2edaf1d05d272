// What has to come between two instructions, for each generation.

def Sgprs : UnitRange<0, 106>;
def VccUnits : UnitRange<106, 2>;
def M0Unit : UnitRange<124, 1>;
def ExecUnits : UnitRange<126, 2>;
def Vgprs : UnitRange<256, 512>; // AGPRs too.
defvar AllScalars = [Sgprs, VccUnits, M0Unit, ExecUnits];
defvar AllRegisters = AllScalars # [Vgprs];

class Writing<list<Trait> traits, list<UnitRange> ranges> : HazardSide<traits, ranges> { let Writes = true; }
class Reading<list<Trait> traits, list<UnitRange> ranges, list<int> operands = []> : HazardSide<traits, ranges> {
  let Reads = true;
  let Operands = operands;
}
class Touching<list<Trait> traits, list<UnitRange> ranges> : Writing<traits, ranges> { let Reads = true; }
class AnyOf<list<Trait> traits> : HazardSide<traits, []>;

defvar VectorWrite = Writing<[VectorAlu], [Vgprs]>;
defvar MaskWrite = Writing<[VectorAlu], AllScalars>;
defvar LaneAccess = [ReadsLane, WritesLane];

//===--- gfx9: wait states ---===//

def NoOperation : HazardFix<S_NOP> { let Repeats = 8; }
class States<HazardSide earlier, HazardSide later, int distance> : Hazard<earlier, later, distance, NoOperation>,
                                                                   Requires<[GFX9]>;

def : States<MaskWrite, Reading<[VectorMemory], AllScalars>, 5>;
def : States<MaskWrite, Reading<[VectorAlu], AllScalars>, 2>;
def : States<MaskWrite, Reading<LaneAccess, AllScalars, [1]>, 4>;
def : States<Writing<[VectorAlu], [ExecUnits]>, AnyOf<[Dpp]>, 5>;
def : States<Writing<[VectorAlu], [ExecUnits]>, AnyOf<LaneAccess>, 4>;
def : States<Writing<[ScalarAlu], [M0Unit]>, AnyOf<[Message]>, 1>;
def : States<VectorWrite, Reading<[ReadsLane], [Vgprs]>, 1>;
def : States<Writing<[], [Vgprs]>, Reading<[Dpp], [Vgprs]>, 2>;

def ReadByPlainVector : Reading<[VectorAlu], [Vgprs]> { let Unless = [Transcendental]; }
def : States<Writing<[Transcendental], [Vgprs]>, ReadByPlainVector, 1>;
def : States<Writing<[WritesHalf, Packed], [Vgprs]>, Touching<[VectorAlu], [Vgprs]>, 1>;

// A store reads data of over 64 bits late.
def WideStoreData : Reading<[VectorMemory], [Vgprs]> { let MinWidth = 3; }
def : States<WideStoreData, VectorWrite, 2>;

//===--- gfx11 and gfx12: dependency counters ---===//

class Dependency<int mask> : HazardFix<S_WAITCNT_DEPCTR> { let Mask = [mask]; }
def AwaitVectorResults : Dependency<0x0fff>;
def AwaitScalarResults : Dependency<0xfffe>;
def AwaitMaskResults : Dependency<0xf1ff>;
def AwaitVccResults : Dependency<0xfffd>;

let Counted = [VectorAlu], EndedBy = [VectorMemory, DataShare] in {
  def : Hazard<Writing<[Transcendental], [Vgprs]>, Reading<[VectorAlu], [Vgprs]>, 6, AwaitVectorResults>,
        Requires<[HasTransUseHazard]>;
  // In wave64, a result that is forwarded across a change of exec may lack one half.
  let Between = [Writing<[ScalarAlu], [ExecUnits]>] in
  def : Hazard<VectorWrite, Reading<[VectorAlu], [Vgprs]>, 9, AwaitVectorResults>, Requires<[GFX11, Wave64]>;
}

// In wave64, a mask that a vector instruction has read may be served stale after a scalar write.
def MaskRead : Reading<[VectorAlu], [Sgprs, VccUnits]> { let MasksOnly = true; }
let After = true in def ThenAwaitScalarResults : Dependency<0xfffe>;
def : Hazard<MaskRead, Writing<[ScalarAlu], [Sgprs, VccUnits]>, Forever, ThenAwaitScalarResults>,
      Requires<[GFX11, Wave64]>;

// On gfx12 the same holds for any SGPR that a vector instruction has read, and for a write by either unit.
let Predicates = [GFX12], Elsewhere = [Reading<[VectorAlu], [Sgprs, VccUnits]>], EndedBy = [ScalarMemory, BufferMemory] in {
  def : Hazard<Writing<[ScalarAlu], [Sgprs, VccUnits]>, Reading<[ScalarAlu, VectorAlu], [Sgprs, VccUnits]>, Forever,
               AwaitScalarResults>;
  def : Hazard<Writing<[VectorAlu], [Sgprs]>, Reading<[VectorAlu], [Sgprs]>, Forever, AwaitMaskResults>;
  def : Hazard<Writing<[VectorAlu], [VccUnits]>, Reading<[ScalarAlu, VectorAlu], [VccUnits]>, Forever, AwaitVccResults>;
}

def VectorNoOperation : HazardFix<V_NOP>;
let Counted = [VectorAlu] in
def : Hazard<Writing<[Matrix], [Vgprs]>, Reading<[Matrix], [Vgprs], [0, 1]>, 1, VectorNoOperation>, Requires<[RDNA]>;
