// Branches, and the other instructions that steer a wave.

def S_BRANCH : Instruction<(outs), (ins), "s_branch $label", [(br)]>;
