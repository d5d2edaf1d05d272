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
  // With no ranges, the side has no registers and the instruction alone counts.
  list<UnitRange> Ranges = ranges;
  bit Writes = false;
  bit Reads = false;
  // If not empty: only these among the operands that can be registers, counted from 0.
  list<int> Operands = [];
  int MinWidth = 1;
  bit MasksOnly = false;
  // Only a result that shares a register with an operand.
  bit SelfOverlap = false;
}
def : Export<"HazardSide", ["Traits", "Instructions", "With", "Unless", "Ranges", "Writes", "Reads", "Operands",
                            "MinWidth", "MasksOnly", "SelfOverlap"], "machine::hazards::Side">;

// An instruction that resolves hazards.
class HazardFix<Instruction instruction> {
  Instruction Instruction = instruction;
  // At most one: its operand, which has a 0 for each thing that it waits for. Then it resolves all hazards with this fix.
  list<int> Mask = [];
  // If not 0, its operand is one less than the instructions that it stands for, which are at most this many.
  int Repeats = 0;
  // It follows the later instruction, in place of preceding it.
  bit After = false;
}
def : Export<"HazardFix", ["Instruction", "Mask", "Repeats", "After"], "machine::hazards::Fix">;

defvar Forever = 255;

// `later` must not follow `earlier` with fewer than `distance` instructions between them, if they share a register or if
// either side has none. There can be 128 hazards on one processor.
class Hazard<HazardSide earlier, HazardSide later, int distance, HazardFix fix> : Predicated {
  HazardSide Earlier = earlier;
  HazardSide Later = later;
  int Distance = distance;
  HazardFix Fix = fix;
  // If not empty, only instructions with one of these traits count toward the distance.
  list<Trait> Counted = [];
  // An instruction with one of these ends it.
  list<Trait> EndedBy = [];
  // At most one of each: an instruction that has to come between the two, and one that has to touch the register
  // somewhere in the program. The latter stands for aligned pairs of registers.
  list<HazardSide> Between = [];
  list<HazardSide> Elsewhere = [];
  // It does not arise if both are the same instruction, or name exactly the same registers.
  bit SparesSameOpcode = false;
  bit SparesSameRegisters = false;
}
def : Export<"Hazard", ["Predicates", "Earlier", "Later", "Distance", "Fix", "Counted", "EndedBy", "Between", "Elsewhere",
                        "SparesSameOpcode", "SparesSameRegisters"], "machine::hazards::Hazard">;
