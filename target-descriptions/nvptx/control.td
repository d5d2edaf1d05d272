// Branches, and the ways in which a thread ends or waits.

class Statement<string syntax, dag meaning> : Inst<(outs), (ins), syntax, meaning>;

def BRA : Statement<"bra.uni $label", (br)>;
def BRA_IF : Inst<(outs), (ins Pred:$p), "@$p bra $label", (brcond $p)>;
let OppositeOf = BRA_IF in
def BRA_UNLESS : Inst<(outs), (ins Pred:$p), "@!$p bra $label", (brcond (xor $p, -1))>;
def RET : Statement<"ret", (ret)>;
def TRAP : Statement<"trap", (trap)>;
def BRKPT : Statement<"brkpt", (debugtrap)>;
// ptxas would take a block with no end to fall through, and could then move the point where threads meet again.
def UNREACHABLE : Statement<"exit", (unreachable)>;

defm EXIT : Synchronizes<"exit", "exit", (ins), "exit">;
defm NANOSLEEP : Tunes<"nanosleep", "nanosleep.u32 $a", (ins I32:$a), "it only takes time", [NeedsPTX63]>;
foreach way = ["inc", "dec"] in
  defm SETMAXNREG_ # !toupper(way) : Tunes<"setmaxnreg." # way # ".sync.aligned.u32",
                                           "setmaxnreg." # way # ".sync.aligned.u32 $a", (ins Imm32:$a),
                                           "it moves registers between warps", [SM90A]>;
defm GRID_LAUNCH : Synchronizes<"griddepcontrol.launch.dependents", "griddepcontrol.launch_dependents", (ins),
                                "launch_dependents", [SM90]>;
defm GRID_WAIT : Synchronizes<"griddepcontrol.wait", "griddepcontrol.wait", (ins), "wait_for_grids", [SM90]>;
defm PMEVENT : Tunes<"pm.event.mask", "pmevent.mask $events", (ins Mask16:$events), "only a profiler sees it">;
