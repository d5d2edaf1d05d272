// Counters of operations that are under way, and the instructions that wait for them. For a target whose hardware lets
// an instruction read a register that a load has yet to fill.

// `limit` is the largest count that a wait can name. There can be eight counters.
class WaitCounter<int number, int limit> {
  int Number = number;
  int Limit = limit;
  // A callable function waits for it when it begins and before it returns.
  bit DrainedAtCalls = true;
}
def : Export<"WaitCounter", ["Number", "Limit", "DrainedAtCalls"], "machine::waits::Counter">;

// An instruction with one of `traits` and none of `Unless` adds one to `counter` until it is done. Instructions of one
// event are done in order, unless it says otherwise, and those of different events are not. There can be sixteen events.
class WaitEvent<WaitCounter counter, list<Trait> traits> : Predicated {
  WaitCounter Counter = counter;
  list<Trait> Traits = traits;
  list<Trait> Unless = [];
  bit WithResult = true;
  bit WithoutResult = true;
  bit InOrder = true;
  // If false, only a wait for a count of 0 is taken to cover it, and it has no place in the order of other events.
  bit Numbered = true;
  // While one is under way, no counter is in order.
  bit Scrambles = false;
  // It reads through a cache that stores bypass, so a store has to wait for it unless its access is invariant.
  bit PrecedesStores = false;
  // Its results arrive in order, so one need not wait for another of the same event that fills the same register.
  bit OverwritesInOrder = false;
}
def : Export<"WaitEvent", ["Predicates", "Counter", "Traits", "Unless", "WithResult", "WithoutResult", "InOrder",
                           "Numbered", "Scrambles", "PrecedesStores", "OverwritesInOrder"], "machine::waits::Event">;

// The bits of an instruction's constant that hold the count for `counter`, the lowest first.
class WaitField<WaitCounter counter, int mask> {
  WaitCounter Counter = counter;
  int Mask = mask;
}
def : Export<"WaitField", ["Counter", "Mask"], "machine::waits::Field">;

// An instruction whose one operand is a constant with `fields`. The first that serves is used.
class WaitInstruction<Instruction instruction, list<WaitField> fields> : Predicated {
  Instruction Instruction = instruction;
  list<WaitField> Fields = fields;
  // It serves only where all of its counters are waited for.
  bit NeedsAll = false;
}
def : Export<"WaitInstruction", ["Predicates", "Instruction", "Fields", "NeedsAll"], "machine::waits::Wait">;
