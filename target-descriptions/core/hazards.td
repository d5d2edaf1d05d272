// Pairs of instructions that the hardware gets wrong if they come too close.

// `count` units from `first`.
class UnitRange<int first, int count> {
  int First = first;
  int Count = count;
}
def : Export<"UnitRange", ["First", "Count"], "machine::hazards::UnitRange">;

// Some instructions, and some of their registers.
class HazardSide<list<Trait> traits, list<UnitRange> ranges> {
  // It has one of `Traits` or is one of `Instructions`, or both are empty. It has all of `With` and none of `Unless`.
  list<Trait> Traits = traits;
  list<Instruction> Instructions = [];
  list<Trait> With = [];
  list<Trait> Unless = [];
  bit Stores = false;
  // If its second operand is a constant, that has these bits set, and these clear.
  int FlagsSet = 0;
  int FlagsClear = 0;
  // With no ranges, the side has no registers and the instruction alone counts. Then `Writes` asks for a result.
  list<UnitRange> Ranges = ranges;
  bit Writes = false;
  bit Reads = false;
  // If not empty: only these among the operands that can be registers, counted from 0.
  list<int> Operands = [];
  int MinWidth = 1;
  bit MasksOnly = false;
  // With no ranges: only an instruction whose result shares a register with an operand.
  bit SelfOverlap = false;
}
def : Export<"HazardSide", ["Traits", "Instructions", "With", "Unless", "Stores", "FlagsSet", "FlagsClear", "Ranges",
                            "Writes", "Reads", "Operands", "MinWidth", "MasksOnly", "SelfOverlap"],
             "machine::hazards::Side">;

// An instruction that resolves hazards.
class HazardFix<Instruction instruction> {
  Instruction Instruction = instruction;
  // At most one: its operand, which has a 0 for each thing that it waits for. Then it resolves all hazards with this fix.
  list<int> Mask = [];
  // If not 0, its operand is one less than the instructions that it stands for, which are at most this many.
  int Repeats = 0;
  // It follows the later instruction, in place of preceding it. Such a hazard ends when its registers are written.
  bit After = false;
  // Hazards are resolved before a call or a return, which itself stands for this many instructions.
  int AtExits = 0;
}
def : Export<"HazardFix", ["Instruction", "Mask", "Repeats", "After", "AtExits"], "machine::hazards::Fix">;

defvar Forever = 255;

// `later` must not follow `earlier` with fewer than `distance` instructions between them, if they share a register or if
// either side has none. There can be 128 hazards on one processor.
class Hazard<HazardSide earlier, HazardSide later, int distance, HazardFix fix> : Predicated {
  HazardSide Earlier = earlier;
  HazardSide Later = later;
  int Distance = distance;
  HazardFix Fix = fix;
  // An instruction counts toward the distance if it has one of `Counted`, or that is empty, and none of `Uncounted`.
  list<Trait> Counted = [];
  list<Trait> Uncounted = [];
  // An instruction with one of the first ends it, as do two with one of the second.
  list<Trait> EndedBy = [];
  list<Trait> EndedByTwo = [];
  // At most one: an instruction that has to come between the two.
  list<HazardSide> Between = [];
  // At most one: an instruction that has to have touched the register, or its mate in an aligned pair, at any time before.
  list<HazardSide> Before = [];
  // It does not arise if both are the same instruction, or name exactly the same registers.
  bit SparesSameOpcode = false;
  bit SparesSameRegisters = false;
}
def : Export<"Hazard", ["Predicates", "Earlier", "Later", "Distance", "Fix", "Counted", "Uncounted", "EndedBy",
                        "EndedByTwo", "Between", "Before", "SparesSameOpcode", "SparesSameRegisters"],
             "machine::hazards::Hazard">;
