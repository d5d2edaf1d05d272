// The counters of memory operations, and the waits for them.

// Until gfx12 these two are `vmcnt` and `lgkmcnt`.
def LoadCount : WaitCounter<0, 63>;
def DataShareCount : WaitCounter<1, 63>;
def ShortDataShareCount : WaitCounter<1, 15>;
def StoreCount : WaitCounter<2, 63> { let DrainedAtCalls = false; }
def ExportCount : WaitCounter<3, 7>;
def ScalarCount : WaitCounter<4, 31>;
def SampleCount : WaitCounter<5, 63>;
def RayCount : WaitCounter<6, 7>;

class Counted<Predicate generation, WaitCounter counter, list<Trait> traits> : WaitEvent<counter, traits>,
                                                                                Requires<[generation]>;
multiclass ScalarEvents<Predicate generation, WaitCounter counter> {
  let InOrder = false, PrecedesStores = true in def : Counted<generation, counter, [ScalarMemory]>;
  def : Counted<generation, counter, [Message]>;
}

// On gfx9, loads and stores share a counter, and a flat access may end early on either of its two.
let Unless = [FlatMemory], OverwritesInOrder = true in def : Counted<GFX9, LoadCount, [VectorMemory]>;
def : Counted<GFX9, ShortDataShareCount, [DataShare]>;
let Scrambles = true in foreach counter = [LoadCount, ShortDataShareCount] in def : Counted<GFX9, counter, [FlatMemory]>;
defm : ScalarEvents<GFX9, ShortDataShareCount>;

let WithoutResult = false in {
  let OverwritesInOrder = true in def : Counted<GFX11, LoadCount, [VectorMemory]>;
  def : Counted<GFX12, LoadCount, [VectorMemory]>;
}
let Numbered = false in def : Counted<GFX12, LoadCount, [Invalidation]>;
let WithResult = false in def : Counted<RDNA, StoreCount, [VectorMemory]>;
def : Counted<RDNA, DataShareCount, [DataShare, FlatMemory]>;
defm : ScalarEvents<GFX11, DataShareCount>;
defm : ScalarEvents<GFX12, ScalarCount>;

def : WaitInstruction<S_WAITCNT, [WaitField<LoadCount, 0xc00f>, WaitField<ExportCount, 0x70>,
                                  WaitField<ShortDataShareCount, 0xf00>]>, Requires<[GFX9]>;
let Predicates = [GFX11] in {
  def : WaitInstruction<S_WAITCNT, [WaitField<LoadCount, 0xfc00>, WaitField<ExportCount, 0x7>,
                                    WaitField<DataShareCount, 0x3f0>]>;
  def : WaitInstruction<S_WAITCNT_VSCNT, [WaitField<StoreCount, 0x3f>]>;
}
let Predicates = [GFX12] in {
  let NeedsAll = true in {
    def : WaitInstruction<S_WAIT_LOADCNT_DSCNT, [WaitField<LoadCount, 0x3f00>, WaitField<DataShareCount, 0x3f>]>;
    def : WaitInstruction<S_WAIT_STORECNT_DSCNT, [WaitField<StoreCount, 0x3f00>, WaitField<DataShareCount, 0x3f>]>;
  }
  def : WaitInstruction<S_WAIT_LOADCNT, [WaitField<LoadCount, 0x3f>]>;
  def : WaitInstruction<S_WAIT_DSCNT, [WaitField<DataShareCount, 0x3f>]>;
  def : WaitInstruction<S_WAIT_STORECNT, [WaitField<StoreCount, 0x3f>]>;
  def : WaitInstruction<S_WAIT_EXPCNT, [WaitField<ExportCount, 0x7>]>;
  def : WaitInstruction<S_WAIT_SAMPLECNT, [WaitField<SampleCount, 0x3f>]>;
  def : WaitInstruction<S_WAIT_BVHCNT, [WaitField<RayCount, 0x7>]>;
  def : WaitInstruction<S_WAIT_KMCNT, [WaitField<ScalarCount, 0x1f>]>;
}
