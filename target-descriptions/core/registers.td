// Registers and their classes.

// The target's named registers are the members of this enum, so an instruction can take one as an operand.
def Registers : Enum;
class Register<string name> : Member<Registers, name>;

// The types that some class holds are the legal ones.
class RegisterClass<list<ValueType> types> {
  list<ValueType> Types = types;
  // Empty for a class with any number of virtual registers, which are printed as `Prefix` and a number.
  list<Register> Members = [];
  string Prefix = "";
  // How the assembly language names the class.
  string Text = "";
}

// `types` are legal only where the predicates hold.
class TypesRequire<list<ValueType> types, list<Predicate> predicates> : Requires<predicates> {
  list<ValueType> Types = types;
}

// A letter in the constraints of inline assembly. An operand is converted to `type`, unless its own has the same class.
class AsmConstraint<string letter, ValueType type> {
  string Letter = letter;
  ValueType Type = type;
}
