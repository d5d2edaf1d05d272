// A target of 32-bit integers in which `tdforge check` finds nothing.

include "core/core.td"

def Divider : Feature<"div">;
def NoDivider : Condition<(none_of Divider), "no divider">;
def Fast : Feature<"fast">;
def small : Processor<"small", []>;
def large : Processor<"large", [Divider]>;
def : OptionalFeatures<[Fast]>;

def Words : RegisterClass<[i32]> { let Prefix = "r"; }
def Flags : RegisterClass<[i1]> { let Prefix = "f"; }
def Word : RegisterOperand<Words>;
def Flag : RegisterOperand<Flags>;
def Any : RegisterOperand<Words, [i1, i32]> { let AcceptsConstant = true; }

def Memory : AddressSpace<0> { let PointerBits = [32]; }
def System : SyncScope<"">;

class Binary<string mnemonic, SDNode node, Operand kind = Word>
    : Instruction<(outs kind:$d), (ins kind:$a, kind:$b), mnemonic # " $d, $a, $b", [(node $a, $b)]>;
def ADD : Binary<"add", add>;
def SUB : Binary<"sub", sub>;
def MUL : Binary<"mul", mul>;
def SHL : Binary<"shl", shl>;
def SRL : Binary<"srl", srl>;
def SRA : Binary<"sra", sra>;
multiclass Logic<SDNode node> {
  def NAME : Binary<!tolower(NAME), node>;
  def _FLAGS : Binary<!tolower(NAME) # "f", node, Flag>;
}
defm AND : Logic<and>;
defm OR : Logic<or>;
defm XOR : Logic<xor>;
def DIVU : Binary<"divu", udiv>, Requires<[Divider]>;
def DIVS : Binary<"divs", sdiv>, Requires<[Divider]>;
def : Refuse<[udiv, sdiv], [], "it needs the divider">, Requires<[NoDivider]>;

def Test : Enum;
foreach name = ["eq", "ne", "lt", "le", "gt", "ge", "ltu", "leu", "gtu", "geu"] in def Is_ # name : Member<Test, name>;
def TestOf : KeyedTable<[CondCode], Test> {
  let Partial = true;
  let Rows = [(row SETEQ, Is_eq), (row SETNE, Is_ne), (row SETLT, Is_lt), (row SETLE, Is_le), (row SETGT, Is_gt),
              (row SETGE, Is_ge), (row SETULT, Is_ltu), (row SETULE, Is_leu), (row SETUGT, Is_gtu), (row SETUGE, Is_geu)];
}
def CMP : Instruction<(outs Flag:$f), (ins Word:$a, Word:$b, Test:$test), "cmp.$test $f, $a, $b", [(setcc $a, $b, $cc)]> {
  let Modifiers = (modifiers (TestOf $cc):$test);
}
def SEL : Instruction<(outs Word:$d), (ins Flag:$c, Word:$a, Word:$b), "sel $d, $c, $a, $b", [(select $c, $a, $b)]>;
def MOV : Instruction<(outs Any:$d), (ins Any:$a), "mov $d, $a", [(copy $a)]>;
def SET : Instruction<(outs), (ins Any:$d, Any:$a), "mov $d, $a", [(assign $d, $a)]>;

multiclass Accesses<int width> {
  let Guards = [(equal (access_bits $m), width)] in {
    def _LD : Instruction<(outs Word:$d), (ins Word:$p), "ld" # width # " $d, $p", [(load:$m $p)]>;
    def _ST : Instruction<(outs), (ins Word:$p, Word:$a), "st" # width # " $p, $a", [(store:$m $p, $a)]>;
  }
}
defm BYTE : Accesses<8>;
defm HALF : Accesses<16>;
defm WORD : Accesses<32>;
def : Refuse<[fence, atomic_cas_pair], [], "there is only one thread">;

class Plain<string syntax, dag meaning> : Instruction<(outs), (ins), syntax, [meaning]>;
def JMP : Plain<"jmp $label", (br)>;
def JNZ : Instruction<(outs), (ins Flag:$c), "jnz $c, $label", [(brcond $c)]>;
def RET : Plain<"ret", (ret)>;
def HALT : Plain<"halt", (trap)>;
def STOP : Plain<"stop", (unreachable)>;
def BREAK : Plain<"break", (debugtrap)>;

def Number8 : Coding<[(registers 0, 256, 0)]>;
def TwoRegisters : Layout<24, " $d, $a", [(opcode 16, 8), (Number8 $d, 0, 8), (Number8 $a, 8, 8)]>;
class Unary<string mnemonic, int number, SDNode node> : Instruction<(outs Word:$d), (ins Word:$a), "", [(node $a)]> {
  let Forms = [(form TwoRegisters, mnemonic, number)];
}
def ABS : Unary<"abs", 1, abs>;
def POPC : Unary<"popc", 2, ctpop>;

def CC_Whole : CallingConv<[CCIfIntegerUpTo<32, CCPromoteToType<i32>>, CCIfType<[i32, ptr], CCAssignToScalarSlot>]>;
def : Convention<[C_CC], CC_Whole, CC_Whole>;

def Whole : Target<"whole"> {
  let Architectures = ["whole"];
  let DataLayout = "e-p:32:32";
  let DefaultProcessor = small;
  let Jump = JMP;
  let GenericSpace = Memory;
  let GlobalSpace = Memory;
  let StackSpace = Memory;
  let ParameterSpace = Memory;
}
