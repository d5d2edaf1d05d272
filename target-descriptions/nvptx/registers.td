// Register classes, and the kinds of operands. PTX's registers are untyped, so a class is just a width.

class VirtualRegisters<string prefix, string text, list<ValueType> types> : RegisterClass<types> {
  let Prefix = prefix;
  let Text = text;
}
def Predicates : VirtualRegisters<"%p", ".pred", [i1]>;
def Bits16 : VirtualRegisters<"%rs", ".b16", [i16, f16, bf16]>;
def Bits32 : VirtualRegisters<"%r", ".b32", [i32, f32, v2i16, v4i8, v2f16, v2bf16]>;
def Bits64 : VirtualRegisters<"%rd", ".b64", [i64, f64, v2i32, v2f32]>;
def : TypesRequire<[v2i32, v2f32], [SM100]>;

def : AsmConstraint<"b", i1>;
def : AsmConstraint<"c", i16>;
def : AsmConstraint<"h", i16>;
def : AsmConstraint<"r", i32>;
def : AsmConstraint<"f", f32>;
def : AsmConstraint<"l", i64>;
def : AsmConstraint<"N", i64>;
def : AsmConstraint<"d", f64>;

// A register or a constant. As a result it is a register.
class Source<RegisterClass registers, list<ValueType> types = registers.Types> : RegisterOperand<registers, types> {
  let AcceptsConstant = true;
}

def Pred : RegisterOperand<Predicates>;
def PredSource : Source<Predicates>;
def R16 : RegisterOperand<Bits16>;
def R32 : RegisterOperand<Bits32>;
def R64 : RegisterOperand<Bits64>;
def B16 : Source<Bits16>;
def B32 : Source<Bits32>;
def B64 : Source<Bits64>;
def I16 : Source<Bits16, [i16]>;
def I32 : Source<Bits32, [i32]>;
def I64 : Source<Bits64, [i64]>;
def F32 : Source<Bits32, [f32]> { let Prefix = "0f"; let HexDigits = 8; }
def F64 : Source<Bits64, [f64]> { let Prefix = "0d"; let HexDigits = 16; }
def Mask16 : Immediate<i16> { let Prefix = "0x"; let HexDigits = 4; }
def Imm32 : Immediate<i32>;
def Imm64 : Immediate<i64>;

// A register of one type, and never a constant.
def Int16 : RegisterOperand<Bits16, [i16]>;
def Int32 : RegisterOperand<Bits32, [i32]>;
def Int64 : RegisterOperand<Bits64, [i64]>;
def Single32 : RegisterOperand<Bits32, [f32]>;
def Double64 : RegisterOperand<Bits64, [f64]>;

// Instructions on these types take no constants.
def F16 : RegisterOperand<Bits16, [f16]>;
def BF16 : RegisterOperand<Bits16, [bf16]>;
def F16x2 : RegisterOperand<Bits32, [v2f16]>;
def BF16x2 : RegisterOperand<Bits32, [v2bf16]>;
def I16x2 : RegisterOperand<Bits32, [v2i16]>;
def F32x2 : RegisterOperand<Bits64, [v2f32]>;

// The operand kind of each width.
class ByWidth<string prefix, int width> {
  Operand Kind = !cast<Operand>(prefix # width);
}

// One statement. `syntax` has no semicolon.
class Inst<dag results, dag operands, string syntax, dag meaning>
    : Instruction<results, operands, syntax # ";", [meaning]>;

class Unary<string mnemonic, Operand type, dag meaning, Operand source = type>
    : Inst<(outs type:$d), (ins source:$a), mnemonic # " $d, $a", meaning>;
class Binary<string mnemonic, Operand type, dag meaning, Operand source = type>
    : Inst<(outs type:$d), (ins source:$a, source:$b), mnemonic # " $d, $a, $b", meaning>;
class Ternary<string mnemonic, Operand type, dag meaning>
    : Inst<(outs type:$d), (ins type:$a, type:$b, type:$c), mnemonic # " $d, $a, $b, $c", meaning>;

class When<list<dag> guards> {
  list<dag> Guards = guards;
}
class WithModifiers<dag values> {
  dag Modifiers = values;
}
// The instruction's meaning is not a shape that the legalizer leaves, so written rules select it.
class NotSelectable {
  bit Selectable = false;
}

// What a target's node is, if no dag can say it.
class IsPrimitive<string name> {
  string Primitive = name;
}
class IsOpaque<string reason> {
  string Opaque = reason;
}

class NVVM<string name, SDNode node, list<Member> extra = []> : Intrinsic<"llvm.nvvm." # name, node, extra>;

// The registers `names` as `{$a, $b}`.
class Braced<list<string> names> {
  string Text = "{" # !interleave(!foreach(name, names, "$" # name), ", ") # "}";
}
// The names `prefix0`, `prefix1` and so on, each of one kind.
class Group<string prefix, int count, TypeSet kind> {
  list<string> Names = !foreach(i, !range(count), prefix # i);
  dag Outs = !dag(outs, !listsplat(kind, count), Names);
  dag Ins = !dag(ins, !listsplat(kind, count), Names);
  string Text = Braced<Names>.Text;
}
// The names of `operands`, in order, for `!setdagop` to apply a node to.
class Named<dag operands> {
  dag Dag = !dag(ins, ?, !foreach(i, !range(!size(operands)), !getdagname(operands, i)));
}
