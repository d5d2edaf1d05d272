// For hardware that stalls on a result that is not ready, but runs another wave if it is told beforehand.

// The instructions with one of `traits`, unless an earlier pipe has them. One with a trait among `readers` waits for
// their results. `codes` codes from `first_code` say "for the last of them", "for the last but one", and so on.
class DelayPipe<list<Trait> traits, list<Trait> readers, int first_code, int codes> {
  list<Trait> Traits = traits;
  list<Trait> Readers = readers;
  int FirstCode = first_code;
  int Codes = codes;
  // An instruction with one of these waits for the whole pipe by itself.
  list<Trait> DrainedBy = [];
  // The codes say "for one cycle", "for two", and so on.
  bit CountsCycles = false;
}
def : Export<"DelayPipe", ["Traits", "Readers", "DrainedBy", "FirstCode", "Codes", "CountsCycles"], "machine::delays::Pipe">;

// The one operand of `instruction` has a code for the next instruction in its low bits. It may have a second code, for
// the instruction that is a given distance after that one. There can be four pipes.
class Delays<Instruction instruction, list<DelayPipe> pipes> {
  Instruction Instruction = instruction;
  list<DelayPipe> Pipes = pipes;
  int DistancePosition;
  int MaxDistance;
  int SecondPosition;
}
def : Export<"Delays", ["Instruction", "Pipes", "DistancePosition", "MaxDistance", "SecondPosition"],
             "machine::delays::Delays">;
