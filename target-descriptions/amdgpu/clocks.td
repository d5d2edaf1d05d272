// The cycle counter, the real-time clock, and the other hardware registers.

multiclass ClockNode<list<string> names, ValueType type, dag operands = (ins)> {
  def NAME : NodeWith<(outs type), operands, [SideEffects, Uniform]>, IsPrimitive<NAME>;
  foreach name = names in def : Intrinsic<"llvm." # name, !cast<SDNode>(NAME)>;
}
defm read_cycles : ClockNode<["readcyclecounter", "amdgcn.s.memtime"], i64>;
defm read_time : ClockNode<["readsteadycounter", "amdgcn.s.memrealtime"], i64>;
// `field` has the register's number, the first bit from bit 6, and the width less one from bit 11.
defm read_field : ClockNode<["amdgcn.s.getreg"], i32, (ins i32:$field)>;

def ClockLayout : Layout<64, " $d", [(set 26, 6, 0x30), (opcode 18, 8), (ScalarRegister $d, 6, 7)]>;
class Clock<int number, SDNode node> : Scalar<ClockLayout, [number, -1, -1], [SgprI64], [], [(node)]> {
  let Traits = [ScalarMemory];
}

defvar CyclesLow = 29;
defvar WholeWord = 0xf800;
let Runs = Anywhere in {
  def S_MEMTIME : Clock<36, read_cycles>;
  def S_MEMREALTIME : Clock<37, read_time>;
  def S_GETREG_B32 : SOPK<SOPK_Get, [0x11, 0x11, 0x11], [SgprI32], [Imm32], [(read_field $a)]>;
  def S_GET_REALTIME : Scalar<Layout<32, " $d, sendmsg(MSG_RTN_GET_REALTIME)", SOP1_Layout.Fields # [(set 0, 8, 0x83)]>,
                              [-1, 0x4d, 0x4d], [SgprI64], [], [(read_time)]>, Named<"s_sendmsg_rtn_b64">, Is<[Message]>;
}

// gfx11 counts in 20 bits.
def short_cycles : Pat<(read_cycles), (zext (read_field !or(CyclesLow, !shl(19, 11))))>, Requires<[GFX11]>;

// If the high word has changed meanwhile, the low one has been 0 in between.
def READ_CYCLES : Instruction<(outs SgprI64:$d), (ins), "read_cycles $d", [(read_cycles)]>, Requires<[GFX12]> {
  let Clobbers = [SCC, VCC];
}
defvar CyclesHighField = !or(!add(CyclesLow, 1), WholeWord);
def ReadCycles : Sequence<(ins $d), [
  (S_GETREG_B32 VCC_LO, CyclesHighField), (S_GETREG_B32 (unit $d, 0), !or(CyclesLow, WholeWord)),
  (S_GETREG_B32 (unit $d, 1), CyclesHighField), (S_CMP_EQ_U32 VCC_LO, (unit $d, 1)),
  (S_CSELECT_B32 (unit $d, 0), (unit $d, 0), 0)]>;
def : PseudoExpansion<READ_CYCLES, ReadCycles>;
