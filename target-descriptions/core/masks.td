// How a target whose waves have an exec mask runs branches on which the lanes disagree.

// A target whose lanes share one program counter has one record of this class.
class MaskInstructions {
  FixedRegister Exec;
  // `saved = NARROW mask` gives the exec mask, and leaves only those lanes active that are in `mask`, or that are not.
  Instruction Narrow;
  Instruction NarrowNot;
  // The logic of lane masks. `Exec` can be a result or an operand. `AndNot` and `OrNot` invert their second operand.
  Instruction Copy;
  Instruction And;
  Instruction AndNot;
  Instruction Or;
  Instruction OrNot;
  Instruction Xor;
  // Branches if no lane is active.
  Instruction Skip;
  // Ends the wave, whatever lanes are active.
  Instruction End;

  // Up to `SkipCost` instructions run with no lanes in place of a skip. Each must have an `Inert` trait, or else be
  // pure and have a `Harmless` trait and no `Harmful` one.
  list<Trait> Inert;
  list<Trait> Harmless;
  list<Trait> Harmful;
  int SkipCost;
}
def : Export<"MaskInstructions",
             ["Exec", "Narrow", "NarrowNot", "Copy", "And", "AndNot", "Or", "OrNot", "Xor", "Skip", "End", "Harmless",
              "Harmful", "Inert", "SkipCost"], "machine::exec::MaskInstructions">;
