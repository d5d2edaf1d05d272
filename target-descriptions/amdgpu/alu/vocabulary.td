// The operand kinds, formats and phrases that the arithmetic files share.

// For operations whose low 16 bits depend on no higher ones, so that one instruction serves both widths.
defvar WordIntegers = [i32, i16];
defm Int : Kinds<WordIntegers>;
def IntOfWord : TypeList<WordIntegers>;
def FitsWord : TypeList<Types32 # Types16>;
def FillsPair : TypeList<Types64>;
defvar HalfPairs = [v2i16, v2f16, v2bf16];
def PairOfHalves : TypeList<HalfPairs>;
def NativeFloat : TypeList<[f16, f32, f64]>;

//===--- Operands ---===//

class OneValue<list<ValueType> types, Operand source, list<Alternative> alternatives>
    : OperandMatcher<types, (ins source:$value), "$value"> {
  let Alternatives = alternatives;
}
// `pattern` is given to the instruction as `$x`.
class Passes<dag pattern, list<dag> guards = []> : Alternative<pattern, [(value $x)], guards>;

// A shift reads five bits of its count.
defvar CountForms = [Passes<(and $x, 31)>, Passes<(value $x)>];
def SgprCount : OneValue<WordIntegers, SgprInt, CountForms>;
def SrcCount : OneValue<WordIntegers, SrcInt, CountForms>;

// Numbers that their low 24 bits tell.
def Unsigned24 : OneValue<WordIntegers, SrcInt, [
  Passes<(and $x, 0xffffff)>, Passes<(value $x), [(at_most (active_bits $x), 24)]>]>;
def Signed24 : OneValue<[i32], SrcI32, [
  Passes<(sext_inreg $x, 24)>, Passes<(sext_inreg:$x $a, imm:$bits), [(less $bits, 24)]>, Passes<(sext:$x $a)>,
  Passes<(sra:$x $a, imm:$count), [(at_most 8, $count)]>, Passes<(value imm:$x), [(fits_signed $x, 24)]>,
  Passes<(value $x), [(less (active_bits $x), 24)]>]>;

// The ways to take both halves of a packed operand from one register.
class Swizzles<ValueType type> {
  list<Alternative> All = [
    Modifies<(type (build_vector (extract_element $x, 1), (extract_element $x, 1))), LOW_FROM_HIGH>,
    Modifies<(type (build_vector (extract_element $x, 1), (extract_element $x, 0))), !or(LOW_FROM_HIGH, HIGH_FROM_LOW)>,
    Modifies<(type (build_vector $x, $x)), HIGH_FROM_LOW>, Modifies<(type $x), 0>];
}
def PackedI16 : PackedModified<[v2i16], SrcV2I16, Swizzles<v2i16>.All>;
def PackedF16 : PackedModified<[v2f16], SrcV2F16,
                               [Modifies<(v2f16 (fneg $x)), !or(NEG_LOW, NEG_HIGH)>] # Swizzles<v2f16>.All>;

//===--- Instructions ---===//

// An instruction that is VOP2 in only some generations. Its opcodes are those of VOP3, among which those of VOP2 start
// at 0x100.
class ShortOpcodes<list<int> opcodes> {
  list<int> List = !foreach(one, opcodes, !if(!and(!ge(one, 0x100), !lt(one, 0x140)), !sub(one, 0x100), -1));
}
class VOP2Or3<list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : VOP3<opcodes, results, operands, meaning> {
  let LongMnemonics = !foreach(i, [0, 1, 2], Mnemonics[i] # !if(!lt(ShortOpcodes<opcodes>.List[i], 0), "", "_e64"));
  let FormatForms = [
    (form VOP2_Short, Mnemonics, ShortOpcodes<opcodes>.List, Generations, (limit ScalarLimit)),
    (form VOP2_Short, SwappedMnemonics, ShortOpcodes<SwappedOpcodes>.List, Generations, (swap $a, $b))];
}

class Provided<list<dag> guards> { list<dag> Guards = guards; }
// Only written rules select it.
class ByRuleOnly { bit Selectable = false; }
class Takes<int cycles> { int Latency = cycles; }
class QuarterRate : Takes<8>;
class OnDoubles : Is<[DoublePrecision]>, Takes<20>;
class SpecialUnit : Is<[Transcendental]>, Takes<10>;
class SpecialUnitOnDoubles : Is<[Transcendental, DoublePrecision]>, Takes<32>;

//===--- Phrases of rules ---===//

defvar NIsUniform = (none_of (per_lane $n));
defvar NIsUsedOnce = (one_use $n);

// The words of a 64-bit value. The low one is no `trunc`, so that no combine makes a mask of its extension.
defvar LowWordA = (i32 (subregister $a, 0));
defvar LowWordB = (i32 (subregister $b, 0));
defvar HighWordA = (i32 (subregister $a, 1));
defvar HighWordB = (i32 (subregister $b, 1));
