// The tuples, moves and spills of the register allocator.

def ScalarPairs : TupleAlignment<SGPR, 2, 2>;
def ScalarQuads : TupleAlignment<SGPR, 3, 4>;
def VectorPairs : TupleAlignment<VGPR, 2, 2, [HasGfx90a]>;
def AccumulatorPairs : TupleAlignment<AGPR, 2, 2, [HasGfx90a]>;

//===--- Moves ---===//

let Selectable = false in
def V_MOV_B64 : VOP1<[0x38, -1, -1], [VgprB64], [SrcB64], [(copy $a)]>;

defvar NoConstants = [0, -1];
defvar SmallIntegers = [-16, 64];
defvar AnyWord = [-2147483648, 2147483647];

multiclass MoveBy<Instruction instruction, Bank to, list<Bank> from, int width, list<int> constants,
                  list<Predicate> requires = []> {
  def NAME # Steps : Sequence<(ins $to, $from), [(instruction $to, $from)]>;
  let Lowest = constants[0], Highest = constants[1], Requires = requires in
  def NAME : RegisterMove<to, from, width, !cast<Sequence>(NAME # "Steps")>;
}

defm MoveScalar : MoveBy<S_MOV_B32, SGPR, [SGPR], 1, AnyWord>;
defm MoveVector : MoveBy<V_MOV_B32, VGPR, [VGPR, SGPR], 1, AnyWord>;
defm MoveScalarPair : MoveBy<S_MOV_B64, SGPR, [SGPR], 2, SmallIntegers>;
defm MoveVectorPair : MoveBy<V_MOV_B64, VGPR, [VGPR, SGPR], 2, SmallIntegers, [HasGfx940]>;
defm MoveUniform : MoveBy<V_READFIRSTLANE_B32, SGPR, [VGPR], 1, NoConstants>;
defm MoveFromAccumulator : MoveBy<V_ACCVGPR_READ_B32, VGPR, [AGPR], 1, NoConstants, [HasMai]>;
defm MoveToAccumulator : MoveBy<V_ACCVGPR_WRITE_B32, AGPR, [VGPR, SGPR], 1, SmallIntegers, [HasMai]>;
defm MoveAccumulator : MoveBy<V_ACCVGPR_MOV_B32, AGPR, [AGPR], 1, NoConstants, [HasMai]>;

let Selectable = false, Opaque = "Each half of its result is the half of one source that `op_sel` chooses." in
def V_PK_MOV_B32 : VOP3P<[0x33, -1, -1], [VgprB64], [PackedF32, PackedF32], []>, Needs<[HasPackedF32]>;
foreach low = [0, 1] in foreach high = [0, 1] in {
  defvar name = "GatherVectors" # low # high;
  def name # "Steps" : Sequence<(ins $to, $a, $b),
      [(V_PK_MOV_B32 $to, (parts $a, !mul(low, LOW_FROM_HIGH)), (parts $b, !mul(high, LOW_FROM_HIGH)))]>;
  def name # "" : Gather<VGPR, low, high, !cast<Sequence>(name # "Steps"), [HasPackedF32]>;
}

def SwapVectorsSteps : Sequence<(ins $a, $b), [(V_SWAP_B32 $a, $b, $a, $b)]>;
def SwapVectors : Swap<VGPR, SwapVectorsSteps>;

//===--- Spills ---===//

def StoreInLane : Sequence<(ins $data, $holder, $lane), [(V_WRITELANE_B32 $holder, $data, $lane, $holder)]>;
def LoadFromLane : Sequence<(ins $data, $holder, $lane), [(V_READLANE_B32 $data, $holder, $lane)]>;
def ScalarsInLanes : LaneSpill<SGPR, VGPR, StoreInLane, LoadFromLane>;

def VectorsInAccumulators : Overflow<VGPR, AGPR>;

// `address` gives the parts of a `ScratchAddress`, once `setup` has run.
multiclass ScratchSpills<bit has_base, int reach, list<dag> setup, dag address, list<Predicate> requires = []> {
  defvar parameters = (ins $data, $base, $offset, $spare);
  foreach width = [1, 2, 3, 4] in {
    defvar store = !cast<Instruction>("SCRATCH_STORE_B" # !mul(32, width));
    defvar load = !cast<Instruction>("SCRATCH_LOAD_B" # !mul(32, width));
    def NAME # Store # width : Sequence<parameters, setup # [(store address, $data)]>;
    def NAME # Load # width : Sequence<parameters, setup # [(load $data, address)]>;
    let HasBase = has_base, NeedsSpare = !not(!empty(setup)), Requires = requires in
    def NAME # width : StackSpill<VGPR, width, reach, !cast<Sequence>(NAME # "Store" # width),
                                  !cast<Sequence>(NAME # "Load" # width)>;
  }
}
defm KernelSpill : ScratchSpills<false, 4095, [], (parts 0, 0, $offset)>;
defm FrameSpill : ScratchSpills<true, 4095, [], (parts $base, 0, $offset)>;
defm LongKernelSpill : ScratchSpills<false, 0x7fffff, [], (parts 0, 0, $offset), [GFX12]>;
defm LongFrameSpill : ScratchSpills<true, 0x7fffff, [], (parts $base, 0, $offset), [GFX12]>;
// The address is made in a VGPR, since a scalar sum would change SCC.
defm FarKernelSpill : ScratchSpills<false, 0xffffffff, [(V_MOV_B32 $spare, $offset)], (parts 0, $spare, 0)>;
defm FarFrameSpill : ScratchSpills<true, 0xffffffff, [(V_MOV_B32 $spare, $offset), (V_ADD_NC_U32 $spare, $base, $spare)],
                                   (parts 0, $spare, 0)>;
