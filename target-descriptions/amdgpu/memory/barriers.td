// Barriers, and the intrinsics that wait or steer the wave's timing.

defvar OrdersMemory = [MayLoad, MayStore, SideEffects, Convergent];

// The intrinsic `name` and its node, for the operands `operands`.
multiclass Synchronizer<string name, dag operands = (ins)> {
  def NAME : NodeWith<(outs), operands, OrdersMemory # [WritesNothing]>, IsPrimitive<NAME>;
  def : Intrinsic<"llvm.amdgcn." # name, !cast<SDNode>(NAME)>;
}

// A barrier orders no memory by itself: front ends put fences around it.
defm group_barrier : Synchronizer<"s.barrier">;
defm barrier_signal : Synchronizer<"s.barrier.signal", (ins i32:$barrier)>;
defm barrier_wait : Synchronizer<"s.barrier.wait", (ins i16:$barrier)>;
defm wave_barrier : Synchronizer<"wave.barrier">;

def S_BARRIER : SOPP<[10, 61, -1], [], [(group_barrier)]>, Is<[Barrier]>;
// -1 is the work-group's own barrier, and the only one that a kernel has.
let Guards = [(equal $a, -1)] in {
  def S_BARRIER_SIGNAL : SOPP<[-1, -1, 78], [Imm32], [(barrier_signal $a)]>, Is<[Barrier]> {
    let Forms = [(form Layout<32, " $a", [(set 23, 9, 0x17d), (opcode 8, 8), (Coding<[(numbers -1, -1, 193)]> $a, 0, 8)]>,
                       Mnemonics, Opcodes, Generations)];
  }
  def S_BARRIER_WAIT : SOPP<[-1, -1, 20], [Imm16], [(barrier_wait $a)]>, Is<[Barrier]> {
    let Forms = [(form Layout<32, " $a", [(set 23, 9, 0x17f), (opcode 16, 7), (Signed $a, 0, 16)]>,
                       Mnemonics, Opcodes, Generations)];
  }
}

def SPLIT_BARRIER : Instruction<(outs), (ins), "", [(group_barrier)]>, Requires<[GFX12]> { let Traits = [Barrier]; }
def SignalAndWait : Sequence<(ins), [(S_BARRIER_SIGNAL -1), (S_BARRIER_WAIT -1)]>;
def : PseudoExpansion<SPLIT_BARRIER, SignalAndWait>;

// The lanes of a wave run in step, so this only keeps accesses on their side of it.
def WAVE_BARRIER : Instruction<(outs), (ins), "", [(wave_barrier)]>;
def NoInstructions : Sequence<(ins), []>;
def : PseudoExpansion<WAVE_BARRIER, NoInstructions>;

foreach name = ["sched.barrier", "sched.group.barrier", "iglp.opt"] in def : Intrinsic<"llvm.amdgcn." # name, hint>;

//===--- Waits and priorities ---===//

defm sleep : Synchronizer<"s.sleep", (ins i32:$time)>;
defm set_priority : Synchronizer<"s.setprio", (ins i16:$priority)>;
let Guards = [(fits_unsigned $a, 16)] in {
  def S_SLEEP : SOPP<[14, 3, 3], [Imm32], [(sleep $a)]>;
  def S_SETPRIO : SOPP<[15, 53, 53], [Imm16], [(set_priority $a)]>;
}

multiclass WaitIntrinsic<string name, ValueType type, Instruction instruction> {
  defm NAME : Synchronizer<name, (ins type:$counts)>;
  def : Pat<(!cast<SDNode>(NAME) imm:$counts), (instruction (const (and $counts, 0xffff)))>, Requires<instruction.Predicates>;
}
defm wait_for_counts : WaitIntrinsic<"s.waitcnt", i32, S_WAITCNT>;
defm idle : WaitIntrinsic<"s.nop", i16, S_NOP>;
foreach counter = ["load", "store", "sample", "bvh", "exp", "ds", "km"] in
  defm wait_for_ # counter : WaitIntrinsic<"s.wait." # counter # "cnt", i16,
                                           !cast<Instruction>("S_WAIT_" # !toupper(counter) # "CNT")>;
