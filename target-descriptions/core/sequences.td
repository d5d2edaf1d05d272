// What passes emit after selection.

def when;
def parts;
def unit;
def relocated;

// Instructions that a pass emits after selection. `parameters` is `(ins $a, $b, ...)`.
//
// A step is `(INSTRUCTION results..., operands...)`, or `(when PREDICATE, step...)`. Results and operands with a fixed
// register are left out, and operands that are missing at the end are 0. Each of the others is one of:
//   $a                          a parameter
//   (unit $a, 1)                one unit of it
//   (relocated $a, FIXUP, 4)    a parameter that is a symbol, with a `Fixup` and an addend
//   a number, a member or a `FixedRegister`
//   (parts ...)                 the parts of an `OperandMatcher`. One argument alone is its first part
class Sequence<dag parameters, list<dag> steps> {
  dag Parameters = parameters;
  list<dag> Steps = steps;
}

// Once registers are assigned, `sequence` takes the place of `pseudo`. Its parameters are the results and operands.
class PseudoExpansion<Instruction pseudo, Sequence sequence> {
  Instruction Pseudo = pseudo;
  Sequence Sequence = sequence;
}
def : Export<"PseudoExpansion", ["Pseudo", "Sequence"], "machine::pseudos::PseudoExpansion">;

// A way to put a symbol's address into an instruction.
class Fixup<string suffix, int relocation> {
  string Suffix = suffix;      // Follows the symbol in assembly text.
  int Relocation = relocation; // Its number in ELF.
  bit Relative = false;        // The address is counted from the place that holds it.
  bit High = false;            // The upper 32 bits, in place of the lower.
  bit Indirect = false;        // The address of a word that holds the symbol's address.
}
def : Export<"Fixup", ["Suffix", "Relocation", "Relative", "High", "Indirect"], "machine::Fixup">;
