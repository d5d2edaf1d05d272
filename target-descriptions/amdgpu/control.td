// Branches, and the other instructions that steer a wave.

class Branch<list<int> opcodes, list<TypeSet> operands, dag meaning> : Encoded<opcodes, [], operands, [meaning]> {
  let Forms = [(form SOPP_Branch, Mnemonics, opcodes, Generations)];
  let Traits = [Jump];
}

def S_BRANCH : Branch<[0x02, 0x20, 0x20], [], (br)>;

// These test all of a mask, with the bits of inactive lanes.
class MaskIs<FixedRegister mask, Member condition> {
  dag Branch = (brcond (setcc (i64 (read_register mask.First)), 0, condition));
}
let Selectable = false in {
  def S_CBRANCH_SCC1 : Branch<[0x05, 0x22, 0x22], [InScc], (brcond $a)>;
  def S_CBRANCH_SCC0 : Branch<[0x04, 0x21, 0x21], [InScc], (brcond (xor $a, -1))> { let OppositeOf = S_CBRANCH_SCC1; }
  def S_CBRANCH_VCCNZ : Branch<[0x07, 0x24, 0x24], [InVcc], (brcond $a)>;
  def S_CBRANCH_VCCZ : Branch<[0x06, 0x23, 0x23], [InVcc], (brcond (xor $a, -1))> { let OppositeOf = S_CBRANCH_VCCNZ; }
  let Reads = [EXEC] in {
    def S_CBRANCH_EXECNZ : Branch<[0x09, 0x26, 0x26], [], MaskIs<EXEC, SETNE>.Branch>;
    def S_CBRANCH_EXECZ : Branch<[0x08, 0x25, 0x25], [], MaskIs<EXEC, SETEQ>.Branch> { let OppositeOf = S_CBRANCH_EXECNZ; }
  }
}

def SOP1_Jump : Layout<32, " $a", [(set 23, 9, 0x17d), (opcode 8, 8), (ScalarRegister $a, 0, 8)]>;

let Opaque = "It reads or sets the program counter.", Runs = Anywhere in {
  def S_ENDPGM : SOPP<[0x01, 0x30, 0x30], []>;
  // The address of the next instruction.
  def S_GETPC_B64 : SOP1<[0x1c, 0x47, 0x47], [SgprI64], [], []>;
  def S_SETPC_B64 : Scalar<SOP1_Jump, [0x1d, 0x48, 0x48], [], [SgprI64], []>, Is<[Jump, Return]>;
  def S_SWAPPC_B64 : SOP1<[0x1e, 0x49, 0x49], [SgprI64], [SgprI64], []>, Is<[Jump, Call]>;
}

// Each operand is the instruction's 16 bits as they are encoded.
class Wait<list<int> opcodes> : SOPP<opcodes, [HexImm32]>;
// These name the counters that are waited for. Bits that belong to none are dropped.
class CounterLayout<string syntax, dag counters> : Layout<32, syntax, [(set 23, 9, 0x17f), (opcode 16, 7), counters]>;
def Counters9 : CounterLayout<"< vmcnt(${a%c00f})>< expcnt(${a%70})>< lgkmcnt(${a%f00})>",
                              (Unsigned $a, 0, 7, ?, 1, 8, 4, ?, 2, 14, 2)>;
def Counters11 : CounterLayout<"< vmcnt(${a%fc00})>< expcnt(${a%7})>< lgkmcnt(${a%3f0})>", (Unsigned $a, 0, 3, ?, 1, 4, 12)>;
def AluCounters : CounterLayout<"< depctr_hold_cnt(${a%80})>< depctr_sa_sdst(${a%1})>< depctr_va_vdst(${a%f000})>"
                                "< depctr_va_sdst(${a%e00})>< depctr_va_ssrc(${a%100})>< depctr_va_vcc(${a%2})>"
                                "< depctr_vm_vsrc(${a%1c})>", (Unsigned $a, 0, 5, ?, 2, 7, 9)>;
class WaitFor<list<int> opcodes, list<Layout> layouts> : Wait<opcodes> {
  let Forms = [(form layouts, Mnemonics, opcodes, Generations)];
}
def SOPK_Wait : SOPK_Layout<" null, $a", [(set 16, 7, 124), (Unsigned $a, 0, 16)]>;
def VOP1_Bare : Layout<32, "", VOP1_Bits>;

let Opaque = "It only affects timing." in {
  def S_NOP : SOPP<[0, 0, 0], [Imm32]>;
  def V_NOP : Vector<VOP1_Bare, [0, 0, 0], [], [], []>;
  def S_CODE_END : SOPP<[-1, 0x1f, 0x1f], []>;
  def S_CLAUSE : Wait<[-1, 0x05, 0x05]>;
  def S_DELAY_ALU : Wait<[-1, 0x07, 0x07]>;
  def S_WAITCNT_DEPCTR : WaitFor<[-1, 0x08, 0x08], !listsplat(AluCounters, 3)>, OnGfx12<"s_wait_alu">;
  def S_WAITCNT : WaitFor<[0x0c, 0x09, -1], [Counters9, Counters11, Counters11]>;
  def S_WAITCNT_VSCNT : Wait<[-1, 0x18, -1]> { let Forms = [(form SOPK_Wait, Mnemonics, Opcodes, Generations)]; }
  def S_WAIT_LOADCNT : Wait<[-1, -1, 0x40]>;
  def S_WAIT_STORECNT : Wait<[-1, -1, 0x41]>;
  def S_WAIT_SAMPLECNT : Wait<[-1, -1, 0x42]>;
  def S_WAIT_BVHCNT : Wait<[-1, -1, 0x43]>;
  def S_WAIT_EXPCNT : Wait<[-1, -1, 0x44]>;
  def S_WAIT_DSCNT : Wait<[-1, -1, 0x46]>;
  def S_WAIT_KMCNT : Wait<[-1, -1, 0x47]>;
  def S_WAIT_LOADCNT_DSCNT : Wait<[-1, -1, 0x48]>;
  def S_WAIT_STORECNT_DSCNT : Wait<[-1, -1, 0x49]>;
}
