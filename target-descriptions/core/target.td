// The one record that names a target and ties its parts together.

// `name` is what `tdforge targets` and messages call it.
class Target<string name> {
  string Name = name;
  // The architectures that it serves: the first words of target triples.
  list<string> Architectures;
  string DataLayout;
  Processor DefaultProcessor;
  // The unconditional branch.
  Instruction Jump;

  // The space whose pointers can point into the others.
  AddressSpace GenericSpace;
  // Where variables of the generic space are put, and where a kernel's generic pointer arguments point.
  AddressSpace GlobalSpace;
  AddressSpace StackSpace;
  // Where the slots of parameters and results are.
  AddressSpace ParameterSpace;

  // An atomic access with one of these orderings gets a fence of that ordering before it.
  list<Member> FencedOrderings = [];

  // The bits that no field of a `Layout` names are meant to be 0, so `tdforge check` does not report them.
  bit UnsetBitsAreZero = false;
}
