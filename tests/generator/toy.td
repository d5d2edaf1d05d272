// A small target with something for each kind of generated table.

include "core/core.td"

def Multiplier : Feature<"mul">;
def Dsp : Feature<"dsp", [Multiplier]>;
def NoDsp : Condition<(none_of Dsp), "no dsp">;
def tiny : Processor<"tiny", []>;
def big : Processor<"big", [Dsp]>;

foreach n = 0...2 in def R#n : Register<"r" # n>;
def Words : RegisterClass<[i32, f32]> { let Members = [R0, R1, R2]; }
def Flags : RegisterClass<[i1]> { let Prefix = "f"; }
def : TypesRequire<[f32], [Dsp]>;
def : AsmConstraint<"r", i32>;

def Word : RegisterOperand<Words, [i32]>;
def Flag : RegisterOperand<Flags>;
def Offset : Immediate<i32> { let Prefix = "+"; let OmitZero = true; }

def Memory : AddressSpace<0> { let PointerBits = [32]; }
def System : SyncScope<"">;
def : VectorAccess<[2], [32]>, Requires<[Dsp]>;
def Address : OperandMatcher<[i32], (ins Word:$base, Offset:$offset), "[$base$offset]"> {
  let Alternatives = [
    Alternative<(add $base, imm:$offset), [(value $base), (const $offset)], [(fits_signed $offset, 12)]>,
    Alternative<(value $base), [(value $base), (const 0)]>,
  ];
}

def Test : Enum;
def Same : Member<Test, "eq">;
def Below : Member<Test, "lt">;
defvar Less = [SETLT, SETOLT];
def TestOf : KeyedTable<[CondCode], Test> {
  let Partial = true;
  let Rows = [(row SETEQ, Same), (row Less, Below)];
}

def toy_double : SDNode<SDTypeProfile<(outs i32), (ins i32:$a)>>, Means<[(add $a, $a)]>;
def toy_vote : SDNode<SDTypeProfile<(outs i32), (ins i32:$a)>, [Convergent]> { let Primitive = "vote"; }
def toy_peek : SDNode<SDTypeProfile<(outs i32), (ins i32:$p)>, [MayLoad]> { let Opaque = "it reads a device"; }
def : Intrinsic<"llvm.toy.double", toy_double>;
def : Intrinsic<"llvm.toy.vote", toy_vote>;

class Binary<string mnemonic, dag meaning>
    : Instruction<(outs Word:$d), (ins Word:$a, Word:$b), mnemonic # " $d, $a, $b", [meaning]>;
def ADD : Binary<"add", (add $a, $b)>;
def MUL : Binary<"mul", (mul $a, $b)>, Requires<[Multiplier]>;
def MAD : Instruction<(outs Word:$d), (ins Word:$a, Word:$b, Word:$c), "mad $d, $a, $b, $c", [(add (mul $a, $b), $c)]>,
          Requires<[Dsp]>;
def CMP : Instruction<(outs Flag:$f), (ins Word:$a, Word:$b, Test:$test), "cmp.$test $f, $a, $b", [(setcc $a, $b, $cc)]> {
  let Modifiers = (modifiers (TestOf $cc):$test);
}
def LD : Instruction<(outs Word:$d), (ins Address:$p), "ld $d, $p", [(load:$m $p)]>;
def JMP : Instruction<(outs), (ins), "jmp $label", [(br)]>;

def is_even : RustExpression<["n"], [{ i64::from(n % 2 == 0) }]>;
def shift_by_one : Pat<(shl i32:$a, 1), (ADD $a, $a)>;
def subtract : Expand<(sub i32:$a, $b), (add $a, (mul $b, -1))>, Requires<[NoDsp]>;
def even_is_no_odd : Combine<(and (mul i32:$a, imm:$c), 1), (const 0), [(is_even $c)]>;
def : Promote<[fadd], [f16], f32>;

def CC_Toy : CallingConv<[CCIfIntegerUpTo<32, CCPromoteToType<i32>>, CCIfType<[i32, f32], CCAssignToScalarSlot>,
                          CCAssignToByteSlot<4>]>;
def : Convention<[C_CC], CC_Toy, CC_Toy>;

def General : Bank<"r", 0, 3>;
def StackPointer : FixedRegister<3, 1>;
def Slow : Trait;
class Stall<list<Trait> after, int cycles> {
  list<Trait> After = after;
  int Cycles = cycles;
}
def : Export<"Stall", ["After", "Cycles"]>;
def AfterSlow : Stall<[Slow], 2>;
def GrowStack : Sequence<(ins $size), [(when Dsp, (ADD StackPointer, StackPointer, $size))]>;

def Small : Coding<[(registers 0, 3, 0), (numbers -1, -2, 3, "minus", Dsp), (literal 7)]>;
def Short : Layout<16, " $d, $a{, $b}<${carry?} carry>",
                   [(opcode 12, 4), (when Dsp, (set 11, 1, 1)), (Small $d, 0, 2), (Small $a, 2, 1, 8, 2),
                    (same $b, $d), (Unsigned $carry, 10, 1), (limit 1)]>;
def SUB : Instruction<(outs Word:$d), (ins Word:$a, Word:$b), "", [(sub $a, $b)]> {
  let Selectable = false;
  let Forms = [(form Short, ["sub", "minus"], [1, 2], [NoDsp, Dsp]),
               (form Short, "rsub", 3, (swap $a, $b), (given $carry, 1))];
}

def Toy : Target<"toy"> {
  let Architectures = ["toy"];
  let DataLayout = "e-p:32:32";
  let DefaultProcessor = tiny;
  let Jump = JMP;
  let GenericSpace = Memory;
  let GlobalSpace = Memory;
  let StackSpace = Memory;
  let ParameterSpace = Memory;
}
