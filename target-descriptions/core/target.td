// The one record that names a target and ties its parts together.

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
}
