// The kinds of instruction that waits, hazards and the scheduler tell apart.

def ScalarAlu : Trait;
def VectorAlu : Trait;      // Transcendental, matrix and lane instructions too.
def Transcendental : Trait;
def DoublePrecision : Trait;
def Comparison : Trait;     // `v_cmp_*`
def DotProduct : Trait;
def Packed : Trait;         // VOP3P arithmetic.
def MixedPrecision : Trait; // `v_fma_mix*`
def Matrix : Trait;         // WMMA and MFMA.
def SingleMatrix : Trait;   // An MFMA whose factors are `f32`.
foreach count = [2, 4, 8, 16] in def Passes # count : Trait; // How long an MFMA takes.
def Dpp : Trait;
def ReadsLane : Trait;      // `v_readlane` and `v_readfirstlane`
def WritesLane : Trait;
def PermutesLanes : Trait;  // `v_permlane*`
def WritesHalf : Trait;     // Selects one half of its result's register.

def ScalarMemory : Trait;
def VectorMemory : Trait;   // Buffer, global, scratch and flat.
def FlatMemory : Trait;     // May reach LDS too.
def BufferMemory : Trait;
def ScratchMemory : Trait;
def DataShare : Trait;      // `ds_*`
def Invalidation : Trait; // It empties a cache.
def Message : Trait;
def Barrier : Trait;
def Call : Trait;
def Return : Trait;         // Or a tail call.
def Jump : Trait;           // A branch, a call or a return.
