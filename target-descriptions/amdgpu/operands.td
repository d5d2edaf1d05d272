// Kinds of results and operands. Forms decide which constants an operand takes, and the pass `operands` copies the rest.
//
// A kind is named by a prefix and a suffix, such as `VgprF32` or `SgprB128`:
//
//   Sgpr  Vgpr  Agpr       in that bank
//   Src                    a source in a VGPR or an SGPR
//   Av, Va                 an AGPR or a VGPR. A result goes to the one that is named first
//   TiedSgpr, TiedVgpr, TiedAgpr     a source that is overwritten by the first result
//   EarlySgpr, EarlyVgpr, EarlyAgpr  a result that overlaps no source
//
//   I16 F16 BF16 I32 F32 V2I16 V2F16 V2BF16 I64 F64   that type
//   B16 B32 B64                                       any type of that width
//   Word                                              any type of 16 or 32 bits
//   B96 B128 B192 B256 B512 B1024                     a tuple

class InBanks<list<Bank> banks, list<ValueType> types> : Operand<types> {
  let Banks = banks;
  let AcceptsConstant = true;
}

multiclass Kinds<list<ValueType> types> {
  def Sgpr # NAME : InBanks<[SGPR], types>;
  def Vgpr # NAME : InBanks<[VGPR], types>;
  def Agpr # NAME : InBanks<[AGPR], types>;
  def Src # NAME : InBanks<[VGPR, SGPR], types>;
  def Av # NAME : InBanks<[AGPR, VGPR], types>;
  def Va # NAME : InBanks<[VGPR, AGPR], types>;
  let Tied = true in {
    def TiedSgpr # NAME : InBanks<[SGPR], types>;
    def TiedVgpr # NAME : InBanks<[VGPR], types>;
    def TiedAgpr # NAME : InBanks<[AGPR], types>;
  }
  let EarlyClobber = true in {
    def EarlySgpr # NAME : InBanks<[SGPR], types>;
    def EarlyVgpr # NAME : InBanks<[VGPR], types>;
    def EarlyAgpr # NAME : InBanks<[AGPR], types>;
  }
}

// The first type decides which constants are inline.
defm I16 : Kinds<[i16]>;
defm F16 : Kinds<[f16]>;
defm BF16 : Kinds<[bf16]>;
defm I32 : Kinds<[i32]>;
defm F32 : Kinds<[f32]>;
defm V2I16 : Kinds<[v2i16]>;
defm V2F16 : Kinds<[v2f16]>;
defm V2BF16 : Kinds<[v2bf16]>;
defm I64 : Kinds<[i64]>;
defm F64 : Kinds<[f64]>;
defm B16 : Kinds<Types16>;
defm B32 : Kinds<Types32>;
defm B64 : Kinds<Types64>;
defm Word : Kinds<Types32 # Types16>;
defm B96 : Kinds<[tuple3]>;
defm B128 : Kinds<[tuple4]>;
defm B192 : Kinds<[tuple6]>;
defm B256 : Kinds<[tuple8]>;
defm B512 : Kinds<[tuple16]>;
defm B1024 : Kinds<[tuple32]>;

def LaneMask : InBanks<[SGPR], [i1]>;
let EarlyClobber = true in def EarlyLaneMask : InBanks<[SGPR], [i1]>;

// A result or an operand that is always `register`. It needs no field.
class InRegister<FixedRegister register, list<ValueType> types> : InBanks<[], types> {
  let Fixed = [register];
}
def InScc : InRegister<SCC, [i1]>;
def InVcc : InRegister<VCC, [i1]>;
def InExec : InRegister<EXEC, [i1]>;
def InM0 : InRegister<M0, [i32]>;

//===--- Constants ---===//

def Imm1 : Immediate<i1>;
def Imm16 : Immediate<i16>;
def Imm32 : Immediate<i32>;
def HexImm32 : Immediate<i32> {
  let Prefix = "0x";
  let HexDigits = 1;
}

// In a list of kinds, an operand of this class has that name, and is not counted among `$a`, `$b` and `$c`.
class Role<string name> {
  string RoleName = name;
}
def Clamp : Immediate<i32>, Role<"clamp">;

//===--- Source modifiers ---===//

// Each matcher has two parts: a value, and a set of these bits.
defvar NEG = 1;
defvar ABS = 2;
defvar HIGH_HALF = 4; // A 16-bit source is the high half of its register. Only for the class `VOP3`.
defvar FROM_HALF = 8; // A source of `VOP3P_MIX` is an `f16`.
// For packed sources.
defvar NEG_LOW = 1;
defvar NEG_HIGH = 2;
defvar LOW_FROM_HIGH = 4;
defvar HIGH_FROM_LOW = 8;

class Modified<list<ValueType> types, Operand source, list<Alternative> alternatives>
    : OperandMatcher<types, (ins source:$value, Imm32:$modifiers),
                     "<${modifiers?0}neg(><${modifiers?1}|>$value<${modifiers?1}|><${modifiers?0})>"> {
  let Alternatives = alternatives;
}
class PackedModified<list<ValueType> types, Operand source, list<Alternative> alternatives>
    : OperandMatcher<types, (ins source:$value, Imm32:$modifiers), "$value"> {
  let Alternatives = alternatives;
}

// `pattern` is `$x` with `modifiers`.
class Modifies<dag pattern, int modifiers, list<dag> guards = []>
    : Alternative<pattern, [(value $x), (const modifiers)], guards>;
defvar Unmodified = [Modifies<(value $x), 0>];
defvar SignModifiers =
    [Modifies<(fneg (fabs $x)), !or(NEG, ABS)>, Modifies<(fneg $x), NEG>, Modifies<(fabs $x), ABS>] # Unmodified;

def ModF16 : Modified<[f16], SrcF16, SignModifiers>;
def ModF32 : Modified<[f32], SrcF32, SignModifiers>;
def ModF64 : Modified<[f64], SrcF64, SignModifiers>;
// For instructions with a scalar second result, which have no room for `ABS`.
def NegF32 : Modified<[f32], SrcF32, [Modifies<(fneg $x), NEG>] # Unmodified>;
def NegF64 : Modified<[f64], SrcF64, [Modifies<(fneg $x), NEG>] # Unmodified>;
