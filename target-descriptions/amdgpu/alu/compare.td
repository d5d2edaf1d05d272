// Comparisons, and the choices and branches that they decide.

// `offset` is added to the opcodes of a group of comparisons. `mirror` is the name and `mirror_offset` the offset with
// the operands swapped.
class Relation<string name, Member condition, int offset, string mirror, int mirror_offset> {
  string Name = name;
  Member Condition = condition;
  int Offset = offset;
  string Mirror = mirror;
  int MirrorOffset = mirror_offset;
}
class Orders<Member lt, Member le, Member gt, Member ge> {
  list<Relation> All = [Relation<"lt", lt, 1, "gt", 4>, Relation<"le", le, 3, "ge", 6>,
                        Relation<"gt", gt, 4, "lt", 1>, Relation<"ge", ge, 6, "le", 3>];
}
defvar SignedRelations = Orders<SETLT, SETLE, SETGT, SETGE>.All;
defvar UnsignedRelations = Orders<SETULT, SETULE, SETUGT, SETUGE>.All #
                           [Relation<"eq", SETEQ, 2, "eq", 2>, Relation<"ne", SETNE, 5, "ne", 5>];
defvar FloatRelations = Orders<SETOLT, SETOLE, SETOGT, SETOGE>.All # [
  Relation<"eq", SETOEQ, 2, "eq", 2>, Relation<"lg", SETONE, 5, "lg", 5>, Relation<"o", SETO, 7, "o", 7>,
  Relation<"u", SETUO, 8, "u", 8>, Relation<"nge", SETULT, 9, "nle", 12>, Relation<"nlg", SETUEQ, 10, "nlg", 10>,
  Relation<"ngt", SETULE, 11, "nlt", 14>, Relation<"nle", SETUGT, 12, "nge", 9>,
  Relation<"neq", SETUNE, 13, "neq", 13>, Relation<"nlt", SETUGE, 14, "ngt", 11>];

def : Legal<[setcc], [i16, i32, i64, f16, f32, f64]>;

//===--- In each lane ---===//

multiclass VectorComparisons<string type, list<int> group, TypeSet kind, list<Relation> relations,
                             list<Trait> traits = []> {
  foreach relation = relations in
    def _ # !toupper(relation.Name # "_" # type)
        : VOPC<!foreach(first, group, !add(first, relation.Offset)), [kind, kind],
               [(setcc $a, $b, relation.Condition)]>,
          Reversed<!foreach(first, group, !add(first, relation.MirrorOffset)),
                   !listsplat("v_cmp_" # relation.Mirror # "_" # type, 3)>, Is<traits>;
}
defm V_CMP : VectorComparisons<"i16", [0xa0, 0x30, 0x30], SrcI16, SignedRelations>;
defm V_CMP : VectorComparisons<"u16", [0xa8, 0x38, 0x38], SrcI16, UnsignedRelations>;
defm V_CMP : VectorComparisons<"i32", [0xc0, 0x40, 0x40], SrcI32, SignedRelations>;
defm V_CMP : VectorComparisons<"u32", [0xc8, 0x48, 0x48], SrcI32, UnsignedRelations>;
defm V_CMP : VectorComparisons<"i64", [0xe0, 0x50, 0x50], SrcI64, SignedRelations>;
defm V_CMP : VectorComparisons<"u64", [0xe8, 0x58, 0x58], SrcI64, UnsignedRelations>;
defm V_CMP : VectorComparisons<"f16", [0x20, 0x00, 0x00], ModF16, FloatRelations>;
defm V_CMP : VectorComparisons<"f32", [0x40, 0x10, 0x10], ModF32, FloatRelations>;
defm V_CMP : VectorComparisons<"f64", [0x60, 0x20, 0x20], ModF64, FloatRelations, [DoublePrecision]>;

// It takes `$b` as a half, which rules out the short form and large constants.
def ClassBits : Coding<[(registers 0, 512, 0), (numbers 0, 1023, 0)]>;
def V_CMP_CLASS_F16 : VOPC<[0x14, 0x7d, 0x7d], [ModF16, SrcI32], [(FP_CLASS $a, $b)]> {
  let Forms = [(form VOPC_Long, Mnemonics, Opcodes, Generations, (ClassBits $b))];
}
def V_CMP_CLASS_F32 : VOPC<[0x10, 0x7e, 0x7e], [ModF32, SrcI32], [(FP_CLASS $a, $b)]>;
def V_CMP_CLASS_F64 : VOPC<[0x12, 0x7f, 0x7f], [ModF64, SrcI32], [(FP_CLASS $a, $b)]>, Is<[DoublePrecision]>;
def class_test : Expand<(is_fpclass NativeFloat:$a, $mask), (FP_CLASS $a, $mask)>;

def ChosenWord : Modified<Types32 # Types16, SrcWord, [
  Modifies<(f32 (fneg (fabs $x))), !or(NEG, ABS)>, Modifies<(f32 (fneg $x)), NEG>, Modifies<(f32 (fabs $x)), ABS>,
  Modifies<(FitsWord $x), 0>]>;
def V_CNDMASK_B32 : VOP2<[0x00, 0x01, 0x01], [VgprWord], [ChosenWord, ChosenWord, LaneMask], [(select $c, $b, $a)]>;

//===--- Once for the wave ---===//

class ScalarComparison<list<int> opcodes, Operand kind, Member condition>
    : SOPC<opcodes, [kind, kind], [(amd_to_scc (setcc:$n $a, $b, condition))]>, Provided<[NIsUniform]>;
def S_CMP_EQ_U32 : ScalarComparison<[0x06, 0x06, 0x06], SgprI32, SETEQ>;
def S_CMP_LG_U32 : ScalarComparison<[0x07, 0x07, 0x07], SgprI32, SETNE>;
def S_CMP_LT_U32 : ScalarComparison<[0x0a, 0x0a, 0x0a], SgprI32, SETULT>;
def S_CMP_LE_U32 : ScalarComparison<[0x0b, 0x0b, 0x0b], SgprI32, SETULE>;
def S_CMP_GT_U32 : ScalarComparison<[0x08, 0x08, 0x08], SgprI32, SETUGT>;
def S_CMP_GE_U32 : ScalarComparison<[0x09, 0x09, 0x09], SgprI32, SETUGE>;
def S_CMP_LT_I32 : ScalarComparison<[0x04, 0x04, 0x04], SgprI32, SETLT>;
def S_CMP_LE_I32 : ScalarComparison<[0x05, 0x05, 0x05], SgprI32, SETLE>;
def S_CMP_GT_I32 : ScalarComparison<[0x02, 0x02, 0x02], SgprI32, SETGT>;
def S_CMP_GE_I32 : ScalarComparison<[0x03, 0x03, 0x03], SgprI32, SETGE>;
def S_CMP_EQ_U64 : ScalarComparison<[0x12, 0x10, 0x10], SgprI64, SETEQ>;
def S_CMP_LG_U64 : ScalarComparison<[0x13, 0x11, 0x11], SgprI64, SETNE>;
foreach relation = FloatRelations in {
  defvar single = !add(0x40, relation.Offset);
  defvar half = !add(0x50, relation.Offset);
  def S_CMP_ # !toupper(relation.Name) # _F32 : ScalarComparison<[-1, single, single], SgprF32, relation.Condition>,
                                                Needs<[HasScalarFloat]>;
  def S_CMP_ # !toupper(relation.Name) # _F16 : ScalarComparison<[-1, half, half], SgprF16, relation.Condition>,
                                                Needs<[HasScalarFloat]>;
}

let Selectable = false in {
  def S_BITCMP0_B32 : SOPC<[0x0c, 0x0c, 0x0c], [SgprI32, SgprI32], [(setcc (BFE_U32 $a, $b, 1), 0, SETEQ)]>;
  def S_BITCMP1_B32 : SOPC<[0x0d, 0x0d, 0x0d], [SgprI32, SgprI32], [(setcc (BFE_U32 $a, $b, 1), 0, SETNE)]>;
}
class BitTest<Member condition, Instruction instruction>
    : Pat<(amd_to_scc (setcc:$n (and i32:$a, imm:$c), 0, condition)), (instruction $a, (const Log2C)),
          [NIsUniform, CIsPowerOfTwo]>;
def bit_is_clear : BitTest<SETEQ, S_BITCMP0_B32>;
def bit_is_set : BitTest<SETNE, S_BITCMP1_B32>;

def wide_below : Pat<(amd_to_scc (setcc:$n i64:$a, $b, SETULT)),
                     (second (S_SUBB_U32 HighWordA, HighWordB, (second (S_SUB_U32 LowWordA, LowWordB)))), [NIsUniform]>;
def wide_above : Pat<(amd_to_scc (setcc:$n i64:$a, $b, SETUGT)), (amd_to_scc (setcc $b, $a, SETULT)), [NIsUniform]>;

// Sign extension keeps the unsigned order too.
def halves_compared : Pat<(amd_to_scc (setcc:$n i16:$a, $b, $cc)),
                          (amd_to_scc (setcc (i32 (sext $a)), (sext $b), $cc)), [NIsUniform]>;
def half_compared_to_constant : Pat<(amd_to_scc (setcc:$n i16:$a, imm:$b, $cc)),
                                    (amd_to_scc (setcc (i32 (sext $a)), (const $b), $cc)), [NIsUniform]>;

// Any other mask is true if its active lanes are.
class WithExec<string exec> : Layout<32, " $d, $a, " # exec, SOP2_Layout.Fields # [(set 8, 8, EXEC.First)]>;
def SOP2_WithExecLow : WithExec<"exec_lo">;
def SOP2_WithExec : WithExec<"exec">;
def S_TEST_MASK : SOP2<[0x0d, 0x17, 0x17], [LaneMask, InScc], [LaneMask], [(copy $a), (amd_to_scc $a)]>, ByRuleOnly {
  let Forms = [(form SOP2_WithExecLow, "s_and_b32", 0x16, RDNA, Wave32),
               (form SOP2_WithExec, "s_and_b64", Opcodes, Generations, Wave64)];
  let Reads = [EXEC];
  let Runs = Anywhere;
}
def mask_to_scc : Pat<(amd_to_scc $a), (second (S_TEST_MASK $a))>;

class ScalarMask<dag pattern, dag comparison>
    : Pat<pattern, (S_CSELECT_MASK -1, 0, (amd_to_scc comparison)), [NIsUniform]>;
def word_mask : ScalarMask<(setcc:$n IntOfWord:$a, $b, $cc), (setcc $a, $b, $cc)>;
foreach condition = [SETEQ, SETNE, SETULT, SETUGT] in
  def wide_mask_ # condition : ScalarMask<(setcc:$n i64:$a, $b, condition), (setcc $a, $b, condition)>;
foreach type = [f16, f32] in
  def type # _mask : ScalarMask<(setcc:$n type:$a, $b, $cc), (setcc $a, $b, $cc)>, Requires<[HasScalarFloat]>;

def scalar_select : Pat<(select $c, FitsWord:$a, $b), (S_CSELECT_B32 $a, $b, (amd_to_scc $c))>;
def scalar_wide_select : Pat<(select $c, FillsPair:$a, $b), (S_CSELECT_B64 $a, $b, (amd_to_scc $c))>;
def branch_if : Pat<(brcond $c), (S_CBRANCH_SCC1 (amd_to_scc $c))>;
def branch_unless : Pat<(brcond (xor $c, -1)), (S_CBRANCH_SCC0 (amd_to_scc $c))>;

//===--- Other codes ---===//

// For floats that are no NaNs.
def OrderedCode : KeyedTable<[CondCode], CondCode> {
  let Rows = [(row SETEQ, SETOEQ), (row SETNE, SETUNE), (row SETLT, SETOLT), (row SETLE, SETOLE), (row SETGT, SETOGT),
              (row SETGE, SETOGE)];
  let Partial = true;
}
defvar OrderedComparison = (setcc $a, $b, (const (OrderedCode $cc)));
def without_nans : Pat<(setcc NativeFloat:$a, $b, $cc), OrderedComparison>;
def without_nans_in_scc : Pat<(amd_to_scc (setcc:$n NativeFloat:$a, $b, $cc)), (amd_to_scc OrderedComparison),
                              [NIsUniform]>, Requires<[HasScalarFloat]>;

class OppositeCodes<list<list<Member>> pairs> : KeyedTable<[CondCode], CondCode> {
  let Rows = !listflatten(!foreach(pair, pairs # [[SETEQ, SETNE], [SETLT, SETGE], [SETGT, SETLE]],
                                   [(row pair[0], pair[1]), (row pair[1], pair[0])]));
  let Partial = true;
}
def OppositeOnIntegers : OppositeCodes<[[SETULT, SETUGE], [SETUGT, SETULE]]>;
def OppositeOnFloats : OppositeCodes<[[SETOEQ, SETUNE], [SETONE, SETUEQ], [SETOLT, SETUGE], [SETOLE, SETUGT],
                                      [SETOGT, SETULE], [SETOGE, SETULT], [SETO, SETUO]]>;
def negated_comparison : Combine<(xor (setcc AnyInt:$a, $b, $cc), -1),
                                 (setcc $a, $b, (const (OppositeOnIntegers $cc)))>;
def negated_float_comparison : Combine<(xor (setcc AnyFloat:$a, $b, $cc), -1),
                                       (setcc $a, $b, (const (OppositeOnFloats $cc)))>;
