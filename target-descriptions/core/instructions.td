// Instructions and their operands.

// A kind of operand. An enum is one too: its operand is a constant, printed as the member's text.
class Operand<list<ValueType> types> : TypeList<types> {
  RegisterClass Class = ?; // Unset if it cannot be a register.
  bit AcceptsConstant = false;
  bit AcceptsSymbol = false; // A `symbol` or a `slot`.

  // A constant is printed after `Prefix`: in signed decimal, or as that many hexadecimal digits.
  string Prefix = "";
  int HexDigits = 0;
  bit OmitZero = false;

  // For a target with banks: those that the operand can be in. A result goes to the first.
  list<Bank> Banks = [];
  // At most one: the register that it always is.
  list<FixedRegister> Fixed = [];
  bit Tied = false;         // An operand that must be in the registers of the first result.
  bit EarlyClobber = false; // A result that must share no register with an operand, a tied one aside.
}

// Selection copies a constant or a symbol into a register where the operand does not accept it.
class RegisterOperand<RegisterClass registers, list<ValueType> types = registers.Types> : Operand<types> {
  let Class = registers;
}

// An operand that is always a constant.
class Immediate<ValueType type> : Operand<[type]> {
  let AcceptsConstant = true;
}

// One way to match an operand. `results` has `(value $x)` for each part that can be a register, and `(const ...)` for
// each other part. The former can also be `(const 0)`. The pattern `(value $x)` matches anything.
class Alternative<dag pattern, list<dag> results, list<dag> guards = []> {
  dag Pattern = pattern;
  list<dag> Results = results;
  list<dag> Guards = guards;
}

// An operand with several parts, such as an address mode. In a pattern, `Matcher:$x` matches by the first alternative
// that fits, and `$x` then stands for all the parts.
class OperandMatcher<list<ValueType> types, dag parts, string syntax> : TypeList<types> {
  dag Parts = parts;
  string Syntax = syntax;
  list<Alternative> Alternatives;
}

def modifiers;

// `syntax` is the assembly text, in which `$name` or `${name}` is a result or an operand, `$label` is a branch's first
// successor, and `$$` is a dollar sign.
class Instruction<dag results, dag operands, string syntax, list<dag> meaning> : Predicated {
  dag Results = results;
  dag Operands = operands;
  string Syntax = syntax;

  // For a target that we encode for, these take the place of `syntax`: see `encodings.td`.
  list<dag> Forms = [];

  // A pattern of nodes for each result, or one node that has them all. It holds where `Guards` do.
  list<dag> Meaning = meaning;
  list<dag> Guards = [];
  // `(modifiers EXPRESSION:$name, ...)` gives the operands that the meaning determines without naming them.
  dag Modifiers = (modifiers);
  // Why there is no meaning.
  string Opaque = "";

  // Whether the meaning gives a selection rule. That needs a meaning of one dag, unless `Runs` is set: then
  // the rule is for the first result.
  bit Selectable = true;
  int Cost = 0;

  Execution Runs = Anywhere;
  list<Trait> Traits = [];
  // Fixed registers that it writes or reads beyond its results and operands.
  list<FixedRegister> Clobbers = [];
  list<FixedRegister> Reads = [];
  // The usual number of cycles until its results can be used.
  int Latency = 1;

  // For a conditional branch: the one with the same operands that is taken when this one is not.
  Instruction OppositeOf = ?;
}
