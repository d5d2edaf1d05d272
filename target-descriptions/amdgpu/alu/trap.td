// Entering the trap handler of HSA.

def S_TRAP : SOPP<[0x12, 0x10, 0x10], [Imm32], [(TRAP $a)]>;
def abort_trap : Pat<(trap), (TRAP 2)>;
def debugger_trap : Pat<(debugtrap), (TRAP 3)>;

// A wave that has been saved and restored may ignore `s_trap 2`. It then interrupts its queue by itself, and halts.
def SOP1_Message : Layout<32, " $d, $a",
                          [(set 23, 9, 0x17d), (opcode 8, 8), (ScalarRegister $d, 16, 7), (Unsigned $a, 0, 8)]>;
let Opaque = "It speaks to the rest of the GPU.", Runs = Anywhere in {
  def S_SENDMSG : SOPP<[0x10, 0x36, 0x36], [Imm32]>, Is<[Message]> { let Reads = [M0]; }
  def S_SENDMSG_RTN_B32 : Scalar<SOP1_Message, [-1, 0x4c, 0x4c], [SgprI32], [Imm32], []>, Is<[Message]>;
  def S_SETHALT : SOPP<[0x0d, 0x02, 0x02], [Imm32]>;
}
def ABORT_QUEUE : Instruction<(outs), (ins), "abort_queue", [(SIMULATED_TRAP)]> { let Clobbers = [SCC, M0, VCC]; }
def ignored_trap : Pat<(trap), (SIMULATED_TRAP)>, Requires<[HasIgnoredTrap]>;

defvar GetDoorbell = 0x80;
defvar InterruptMessage = 1;
def AbortQueue : Sequence<(ins), [
  (S_TRAP 2), (S_SENDMSG_RTN_B32 VCC_LO, GetDoorbell), (S_AND_B32 VCC_LO, VCC_LO, 0x3ff), (S_OR_B32 M0, VCC_LO, 0x400),
  (S_SENDMSG InterruptMessage), (S_SETHALT 5)]>;
def : PseudoExpansion<ABORT_QUEUE, AbortQueue>;
