// How instructions become bytes and assembly text, for a target that we encode for.
//
// An instruction has an ordered list of `Forms`, and gets the first that fits. One without forms is a pseudo.
//
//   (form LAYOUT, "mnemonic", OPCODE, more...)
//
// `more` is predicates and further fields. The mnemonic, the opcode and each predicate may be a list; lists are read in
// step, and give one form for each position. A form with a negative opcode is dropped. For example:
//
//   def Load : Layout<64, " $d, $a< offset:$offset>", [(set 26, 6, 0x37), (opcode 18, 7), (Vector $d, 56, 8), ...]>;
//   let Forms = [(form Load, ["load_dword", "load_b32"], [0x14, 0x15], [Old, New])];
//
// A form fits if its predicates hold, each field accepts its operand, and each other operand is the constant 0 or of a
// kind that is `Fixed` or `Tied`.
//
// Names. `$a` is a result or an operand. The part `$offset` of a matcher `$a` is `$a_offset`, and in a field `$a` is its
// first part. `$label` is the distance to a branch's target, in 32-bit words from the end of the
// instruction. A field for a name that the instruction lacks is dropped, so one layout can serve many signatures.
def form;

// Fields. Each is XORed onto the constant bits. Two fields of operands that share a bit must agree on it.
//
//   (CODING $a, POSITION, WIDTH, ...)  The operand's code, in pieces from its low bits up. The POSITION `?` skips bits;
//                                      bits beyond the last piece must be 0. Without pieces it only tests the operand.
//   (set POSITION, WIDTH, VALUE)       Constant bits.
//   (opcode POSITION, WIDTH, ADDEND)   The form's opcode. The addend is optional.
//   (same $a, $d)                      Both are the same register.
//   (limit N)                          The operands read at most N distinct literals and registers that are not per-lane.
//   (given $a, VALUE)                  Stands in for a constant operand that the instruction lacks.
//   (swap $a, $b)                      The layout's `$a` is the instruction's `$b` and the reverse, with their parts.
//   (when PREDICATE, field...)         For a form that lists this predicate, or one of a list of them.
//   (without $a, field...)             For an instruction that lacks `$a`.
def set;
def opcode;
def same;
def limit;
def given;
def swap;
def without;

// `size` is in bits: a multiple of 8, at most 96. `syntax` follows the mnemonic:
//
//   $a, ${a}     The operand. A matcher with a `Syntax` is that text, with the names of its parts.
//   ${a#3}       Bit 3 of a constant, as a number. `${a#4:2}` is two bits from bit 4, and `${a!3}` the opposite of bit 3.
//   ${a%c00f}    The bits under a hexadecimal mask, joined into a number. For `<...>`, all ones count as 0.
//   ${a?3}       No text, but it counts for `<...>`. `${a?}` tests the whole constant.
//   <text>       Left out if all that it takes from constants is 0. A part that is missing counts as 0.
//   {text}       Left out if the instruction lacks an operand that it names.
class Layout<int size, string syntax, list<dag> fields> {
  int Size = size;
  string Syntax = syntax;
  list<dag> Fields = fields;
}

// What a field accepts, and the code for it. The first case that applies decides.
//
//   (registers FIRST, COUNT, CODE)   Those units have the codes from CODE up. A tuple goes by its first unit.
//   (numbers FIRST, LAST, CODE)      Constants, with the codes from CODE up. They count down if LAST is the lesser.
//   (signed), (unsigned)             A constant that fits the field's pieces, as itself.
//   (literal CODE)                   A symbol or any other constant, in a 32-bit word after the instruction. A form has
//                                    one such word. It holds the high half of an `f64` whose low half is 0, or another
//                                    64-bit value below 2^31.
//
// A case can go on with predicates, with a `TypeList` that must hold the first type of the operand's kind, and with a
// text. That follows the name of a register, or takes the place of a number, whose bits it can name as `${#4:2}`.
class Coding<list<dag> cases> {
  list<dag> Cases = cases;
}
def registers;
def numbers;
def signed;
def literal;

def Signed : Coding<[(signed)]>;
def Unsigned : Coding<[(unsigned)]>;

// The assembly text for `count` units from `first`. Any other register is its bank's prefix and `1` or `[2:3]`.
class RegisterName<string text, int first, int count> {
  string Text = text;
  int First = first;
  int Count = count;
}
def : Export<"RegisterName", ["Text", "First", "Count"], "target::RegisterName">;

// An instruction that does the work of two. It has both their results, and as operands a code for each operation, then
// both first sources, both second ones, and so on. Two per-lane registers in the same role must differ in one of the bits
// that `distinct` gives for the results and then for each source. Both halves depend on `activeLanes`.
class Pairing<Instruction pair, list<int> distinct, FixedRegister activeLanes> {
  Instruction Pair = pair;
  list<int> Distinct = distinct;
  FixedRegister ActiveLanes = activeLanes;
}
def : Export<"Pairing", ["Pair", "Distinct", "ActiveLanes"], "machine::pair::Pairing">;

// `instruction` can be a half with the code `operation`, if its operands that are never registers are 0. The others are
// the sources, of which the first two may be `swapped`.
class Pairable<Instruction instruction, int operation, bit swapped = false> {
  Instruction Single = instruction;
  int Operation = operation;
  bit Swapped = swapped;
}
def : Export<"Pairable", ["Single", "Operation", "Swapped"], "machine::pair::Pairable">;
