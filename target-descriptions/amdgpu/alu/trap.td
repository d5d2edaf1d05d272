// Entering the trap handler of HSA.

def S_TRAP : SOPP<[0x12, 0x10, 0x10], [Imm32], [(TRAP $a)]>;
def abort_trap : Pat<(trap), (TRAP 2)>;
def debugger_trap : Pat<(debugtrap), (TRAP 3)>;
