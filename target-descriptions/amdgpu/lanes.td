// Operations across the lanes of a wave. Those that move a value take any type, and run once for each of its words.

multiclass LaneNode<string name, dag results, dag operands, list<SDNodeProperty> properties> {
  def NAME : NodeWith<results, operands, properties>, IsPrimitive<NAME>;
  def : Intrinsic<"llvm.amdgcn." # name, !cast<SDNode>(NAME)>;
}
defvar Shuffles = [Convergent, Divergent];

def : Intrinsic<"llvm.amdgcn.readfirstlane", read_first_lane>;
def : Intrinsic<"llvm.amdgcn.readlane", read_lane>;
def : Intrinsic<"llvm.amdgcn.writelane", write_lane>;

def write_lane_by_m0 : Pat<(write_lane i32:$a, $b, $c), (V_WRITELANE_B32_M0 $a, $b, $c), [(none_of (is_constant $b))]>,
                       Requires<[GFX9]>;

def wave_size : PureNode<SDTypeProfile<(outs i32), (ins)>, (const (choose Wave64, 64, 32))>;
def : Intrinsic<"llvm.amdgcn.wavefrontsize", wave_size>;

//===--- Masks ---===//

// A bit for each active lane in which `a` holds.
defm ballot : LaneNode<"ballot", (outs IntT), (ins i1:$a), [Convergent, Uniform]>;
class ActiveBits<string suffix, string exec, list<int> opcodes, Operand kind, Predicate size>
    : Scalar<Layout<32, " $d, $a, " # exec, SOP2_Layout.Fields # [(set 8, 8, EXEC.First)]>, opcodes, [kind], [LaneMask],
             [(ballot $a)]>, Named<"s_and_" # suffix>, SetsScc, Needs<[size]> {
  let Reads = [EXEC];
  let Runs = Anywhere;
}
def S_BALLOT_B32 : ActiveBits<"b32", "exec_lo", [-1, 0x16, 0x16], SgprI32, Wave32>;
def S_BALLOT_B64 : ActiveBits<"b64", "exec", [0x0d, 0x17, 0x17], SgprI64, Wave64>;
def wide_ballot : Expand<(i64 (ballot $a)), (zext (i32 (ballot $a)))>, Requires<[Wave32]>;
def narrow_ballot : Expand<(i32 (ballot $a)), (trunc (i64 (ballot $a)))>, Requires<[Wave64]>;

// Each lane's own bit of `a`.
defm own_bit : LaneNode<"inverse.ballot", (outs i1), (ins IntT:$a), Shuffles>;
class OwnBit<string suffix, int number, Operand kind, Predicate size>
    : SOP1<[number, number, number], [LaneMask], [kind], [(own_bit $a)]>, Named<"s_mov_" # suffix>, Needs<[size]> {
  let Runs = Anywhere;
}
def S_OWN_BIT_B32 : OwnBit<"b32", 0, SgprI32, Wave32>;
def S_OWN_BIT_B64 : OwnBit<"b64", 1, SgprI64, Wave64>;

// By the number of a predicate in LLVM.
def CondCodeOf : KeyedTable<[Number], CondCode> {
  defvar floats = [SETOEQ, SETOGT, SETOGE, SETOLT, SETOLE, SETONE, SETO, SETUO, SETUEQ, SETUGT, SETUGE, SETULT, SETULE, SETUNE];
  defvar integers = [SETEQ, SETNE, SETUGT, SETUGE, SETULT, SETULE, SETGT, SETGE, SETLT, SETLE];
  let Partial = true;
  let Rows = !foreach(i, !range(floats), (row !add(i, 1), floats[i])) # !foreach(i, !range(integers), (row !add(i, 32), integers[i]));
}
defm compare_integers : LaneNode<"icmp", (outs IntT), (ins IntU:$a, IntU:$b, i32:$predicate), [Convergent, Uniform]>;
defm compare_floats : LaneNode<"fcmp", (outs IntT), (ins FloatT:$a, FloatT:$b, i32:$predicate), [Convergent, Uniform]>;
defvar ComparedLanes = (ballot (setcc $a, $b, (const (CondCodeOf $predicate))));
def : Expand<(compare_integers $a, $b, imm:$predicate), ComparedLanes, [(at_most 32, $predicate)]>;
def : Expand<(compare_floats $a, $b, imm:$predicate), ComparedLanes, [(less $predicate, 32)]>;
def : Expand<(SETCC $a, $b, $cc), (ballot (setcc $a, $b, $cc))>;

// `b` plus the number of ones that the low or the high word of a mask, `a`, has below the lane's own bit.
defm count_below_low : LaneNode<"mbcnt.lo", (outs i32), (ins i32:$a, i32:$b), [Divergent]>;
defm count_below_high : LaneNode<"mbcnt.hi", (outs i32), (ins i32:$a, i32:$b), [Divergent]>;
def V_MBCNT_LO_U32_B32 : VOP3<[0x28c, 0x31f, 0x31f], [VgprI32], [SrcI32, SrcI32], [(count_below_low $a, $b)]>;
def V_MBCNT_HI_U32_B32 : VOP3<[0x28d, 0x320, 0x320], [VgprI32], [SrcI32, SrcI32], [(count_below_high $a, $b)]>;

//===--- Through the crossbar of LDS ---===//

// `address` is four times the number of the lane that gets `a`, or that it is taken from.
defm push_to_lane : LaneNode<"ds.permute", (outs i32), (ins i32:$address, i32:$a), Shuffles>;
defm pull_from_lane : LaneNode<"ds.bpermute", (outs i32), (ins i32:$address, i32:$a), Shuffles>;
defm swizzle_lanes : LaneNode<"ds.swizzle", (outs i32), (ins i32:$a, i32:$pattern), Shuffles>;
class Crossbar<string name, list<int> opcodes, SDNode node>
    : LocalInstruction<[name, name, name], opcodes, (outs VgprI32:$d), (ins VgprI32:$v), (node $p, $v)>;
def DS_PERMUTE_B32 : Crossbar<"permute_b32", [62, 178, 178], push_to_lane>;
def DS_BPERMUTE_B32 : Crossbar<"bpermute_b32", [63, 179, 179], pull_from_lane>;
def DS_SWIZZLE_B32 : LocalInstruction<[], [61, 53, 53], (outs VgprI32:$d), (ins), (swizzle_lanes $p_vector, $p_offset)> {
  let Operands = (ins VgprI32:$p_vector, Imm32:$p_offset);
  let Forms = [(form OneLocalAddress, "ds_swizzle_b32", [61, 53, 53], Generations)];
  let Guards = [(fits_unsigned $p_offset, 16)];
}

//===--- Within rows ---===//

defvar MovesWords = Shuffles # [Wordwise];
defvar DppOperands = (ins i32:$control, i32:$rows, i32:$banks, i1:$bound);
defm update_dpp : LaneNode<"update.dpp", (outs ValueT), !con((ins ValueT:$old, ValueT:$a), DppOperands), MovesWords>;
defm move_dpp : LaneNode<"mov.dpp", (outs ValueT), !con((ins ValueT:$a), DppOperands), MovesWords>;
defm move_dpp8 : LaneNode<"mov.dpp8", (outs ValueT), (ins ValueT:$a, i32:$lanes), MovesWords>;
def : Expand<(i32 (move_dpp $a, $control, $rows, $banks, $bound)), (update_dpp $a, $a, $control, $rows, $banks, $bound)>;

def V_MOV_B32_DPP : DPP<VOP1_Dpp, [1, 1, 1], [VgprI32], [VgprI32, DppOld, DppControl, DppRows, DppBanks, DppBound],
                        [(update_dpp $old, $a, $control, $rows, $banks, imm:$zero)]>, Named<"v_mov_b32"> {
  let Modifiers = (modifiers (and $zero, 1):$bound);
}
def V_MOV_B32_DPP8 : DPP<VOP1_Dpp8, [-1, 1, 1], [VgprI32], [VgprI32, DppLanes], [(move_dpp8 $a, $lanes)]>, Named<"v_mov_b32">;

def RowPermutationLayout : Layout<64, " $d, $a, $b, $c< op_sel:[${control#0},${control#1}]>",
    VOP3_Prefix # [(opcode 16, 10), (VectorRegister $d, 0, 8), (VectorSource $a, 32, 9), (LaneValue $b, 41, 9),
                   (LaneValue $c, 50, 9), (Unsigned $control, 11, 2)]>;

// `low` and `high` have four bits for each lane of a row: the lane that it reads, in its own row or in the other.
multiclass RowPermutation<int number> {
  defvar name = !subst("_b32", "", !tolower(!substr(NAME, 2)));
  def name : NodeWith<(outs ValueT), (ins ValueT:$old, ValueT:$a, i32:$low, i32:$high, i1:$inactive, i1:$bound),
                      MovesWords>, IsPrimitive<name>;
  def : Intrinsic<"llvm.amdgcn." # name, !cast<SDNode>(name)>;
  def NAME : Vector<RowPermutationLayout, [-1, number, number], [VgprI32], [VgprI32, SgprI32, SgprI32, DppOld, DppControl],
                    [(!cast<SDNode>(name) $old, $a, $b, $c, imm:$inactive, imm:$bound)]>, Is<[PermutesLanes]> {
    let Modifiers = (modifiers (or (and $inactive, 1), (and $bound, 2)):$control);
  }
}
defm V_PERMLANE16_B32 : RowPermutation<603>;
defm V_PERMLANEX16_B32 : RowPermutation<604>;

// In a wave of 32 it does nothing.
defm swap_wave_halves : LaneNode<"permlane64", (outs ValueT), (ins ValueT:$a), MovesWords>;
def V_PERMLANE64_B32 : Vector<Layout<32, " $d, $a", VOP1_Bits # [(VectorRegister $d, 17, 8), (VectorSource $a, 0, 9)]>,
                              [-1, 103, 103], [VgprI32], [VgprI32], [(swap_wave_halves $a)]>, Is<[PermutesLanes]>;
