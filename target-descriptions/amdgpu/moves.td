// Moves between registers and lanes, and the logic of lane masks.

def SOP1_Inline : Layout<32, " $d, $a",
    [(set 23, 9, 0x17d), (opcode 8, 8), (ScalarRegister $d, 16, 7), (ScalarOrInline $a, 0, 8)]>;
def S_MOV_B32 : SOP1<[0, 0, 0], [SgprWord], [SgprWord], [(copy $a)]> {
  // An inline constant is as short, and reads better.
  let Forms = [(form SOP1_Inline, Mnemonics, Opcodes, Generations), (form SOPK_Move, "s_movk_i32", 0),
               (form SOP1_Layout, Mnemonics, Opcodes, Generations)];
}
def S_MOV_B64 : SOP1<[1, 1, 1], [SgprB64], [SgprB64], [(copy $a)]>;
def S_MOV_MASK : OnMasks<SOP1_Layout, "s_mov", [0, 0, 0], [LaneMask], [LaneMask], [(copy $a)]>;
def V_MOV_B32 : VOP1<[1, 1, 1], [VgprWord], [SrcWord], [(copy $a)]>;

def VOP1_Swap : Layout<32, " $d, $e",
    VOP1_Bits # [(VectorRegister $d, 17, 8), (VectorSource $e, 0, 9), (same $a, $d), (same $b, $e)]>;
// Only for assigned registers: `$a` is `$d`, and `$b` is `$e`.
let Selectable = false in
def V_SWAP_B32 : Vector<VOP1_Swap, [0x51, 0x65, 0x65], [VgprWord, VgprWord], [VgprWord, VgprWord], [(copy $b), (copy $a)]> {
  let Runs = Anywhere;
}

//===--- Accumulators ---===//

def VectorOrInline : Coding<[(registers 256, 256, 256)] # ScalarRegisters # InlineConstants>;
def AccumulatorRead : Layout<64, " $d, $a",
    VOP3P_Prefix # HighFromHigh # [(VectorRegister $d, 0, 8), (AccumulatorSource $a, 32, 9)]>;
def AccumulatorWrite : Layout<64, " $d, $a",
    VOP3P_Prefix # HighFromHigh # [(AccumulatorRegister $d, 0, 8), (VectorOrInline $a, 32, 9)]>;
def AccumulatorMove : Layout<32, " $d, $a", VOP1_Bits # [(AccumulatorRegister $d, 17, 8), (AccumulatorSource $a, 0, 9)]>;

let Selectable = false in {
  def V_ACCVGPR_READ_B32 : Vector<AccumulatorRead, [0x58, -1, -1], [VgprWord], [AgprWord], [(copy $a)]>;
  def V_ACCVGPR_WRITE_B32 : Vector<AccumulatorWrite, [0x59, -1, -1], [AgprWord], [SrcWord], [(copy $a)]>;
  def V_ACCVGPR_MOV_B32 : Vector<AccumulatorMove, [0x52, -1, -1], [AgprWord], [AgprWord], [(copy $a)]>;
}

//===--- Lanes ---===//

let Opaque = "It moves a value between lanes." in {
  // `a` in the first active lane.
  def read_first_lane : SDNode<ValueUnary, [Convergent, Uniform, Wordwise]>;
  // `a` in the lane `b`.
  def read_lane : SDNode<SDTypeProfile<(outs ValueT), (ins ValueT:$a, i32:$b)>, [Convergent, Uniform, Wordwise]>;
  // `a` in the lane `b`, and `c` in the others.
  def write_lane : SDNode<SDTypeProfile<(outs ValueT), (ins ValueT:$a, i32:$b, ValueT:$c)>,
                          [Convergent, Divergent, Wordwise]>;
}

def FirstLaneRead : Layout<32, " $d, $a", VOP1_Bits # [(ScalarRegister $d, 17, 8), (VectorSource $a, 0, 9)]>;
def LaneRead : Layout<64, " $d, $a, $b",
    VOP3_Prefix # [(opcode 16, 10), (ScalarRegister $d, 0, 8), (VectorSource $a, 32, 9), (ScalarOrInline $b, 41, 9)]>;
def LaneValue : Coding<ScalarValues # [(literal 255, RDNA)]>;
def OnlyM0 : Coding<[(registers 124, 1, 124, GFX9)]>;
class LaneWriteLayout<dag lane, list<dag> limits> : Layout<64, " $d, $a, $b",
    VOP3_Prefix # [(opcode 16, 10), (VectorRegister $d, 0, 8), (LaneValue $a, 32, 9), lane] # limits>;
def LaneWrite : LaneWriteLayout<(ScalarOrInline $b, 41, 9), ConstantBus>;
// Here `M0` does not count against the constant bus.
def LaneWriteByM0 : LaneWriteLayout<(OnlyM0 $b, 41, 9), []>;

let Runs = Anywhere in {
  def V_READFIRSTLANE_B32 : Vector<FirstLaneRead, [2, 2, 2], [SgprWord], [VgprWord], [(read_first_lane $a)]>,
                            Is<[ReadsLane]>;
  def V_READLANE_B32 : Vector<LaneRead, [0x289, 0x360, 0x360], [SgprWord], [VgprWord, SgprI32], [(read_lane $a, $b)]>,
                       Is<[ReadsLane]>;
  // On gfx9 its value and its lane cannot both be SGPRs, so there selection takes the next.
  def V_WRITELANE_B32 : Vector<LaneWrite, [0x28a, 0x361, 0x361], [VgprWord], [SgprWord, SgprI32, TiedVgprWord],
                               [(write_lane $a, $b, $c)]>, Is<[WritesLane]>;
  def V_WRITELANE_B32_M0 : Vector<LaneWriteByM0, [0x28a, -1, -1], [VgprWord], [SgprWord, InM0, TiedVgprWord],
                                  [(write_lane $a, $b, $c)]>, Named<"v_writelane_b32">, Is<[WritesLane]>;
}

//===--- Lane masks ---===//

class MaskLogic<string mnemonic, list<int> opcodes, dag meaning>
    : OnMasks<SOP2_Layout, mnemonic, opcodes, [LaneMask], [LaneMask, LaneMask], [meaning]>, SetsScc;

def S_AND_MASK : MaskLogic<"s_and", [0x0c, 0x16, 0x16], (and $a, $b)>;
def S_OR_MASK : MaskLogic<"s_or", [0x0e, 0x18, 0x18], (or $a, $b)>;
def S_XOR_MASK : MaskLogic<"s_xor", [0x10, 0x1a, 0x1a], (xor $a, $b)>;
def S_AND_NOT1_MASK : MaskLogic<"s_and_not1", [0x12, 0x22, 0x22], (and $a, (xor $b, -1))>, OnGfx9<"s_andn2">;
def S_OR_NOT1_MASK : MaskLogic<"s_or_not1", [0x14, 0x24, 0x24], (or $a, (xor $b, -1))>, OnGfx9<"s_orn2">;
def S_NOT_MASK : OnMasks<SOP1_Layout, "s_not", [0x04, 0x1e, 0x1e], [LaneMask], [LaneMask], [(xor $a, -1)]>, SetsScc;
let Selectable = false in
def S_CSELECT_MASK : OnMasks<SOP2_Layout, "s_cselect", [0x0a, 0x30, 0x30], [LaneMask], [LaneMask, LaneMask, InScc],
                             [(select $c, $a, $b)]>;
