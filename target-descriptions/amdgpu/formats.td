// The formats of ALU instructions. One line defines an instruction with all its forms:
//
//   def V_ADD_F32 : VOP2<[0x01, 0x03, 0x03], [VgprF32], [ModF32, ModF32], [(fadd $a, $b)]>, Commutes;
//   def V_SUB_NC_U32 : VOP2<[0x35, 0x26, 0x26], [VgprI32], [SrcI32, SrcI32], [(sub $a, $b)]>, OnGfx9<"v_sub_u32">,
//                      Reversed<[0x36, 0x27, 0x27], ["v_subrev_u32", "v_subrev_nc_u32", "v_subrev_nc_u32"]>;
//   def S_AND_B32 : SOP2<[0x0c, 0x16, 0x16], [SgprI32], [SgprI32, SgprI32], [(and $a, $b)]>, SetsScc;
//   def S_CMP_EQ_U32 : SOPC<[6, 6, 6], [SgprI32, SgprI32], [(setcc $a, $b, SETEQ)]>;
//
// Opcodes are for gfx9, gfx11 and gfx12. -1 means that the generation lacks the instruction, which then gets the
// predicate for that; `Needs` adds others. Results are named `$d` and `$e`, and operands `$a`, `$b` and `$c`. The
// mnemonic is the record's name in lower case. A carry-out is `$e`; a carry-in or the mask of a select is `$c`.

def BesidesGFX11 : Condition<(none_of GFX11), "a processor other than gfx11">;

// The predicates for the generations that have an opcode.
class PresentIn<list<int> opcodes> {
  defvar present = !foldl(0, opcodes, all, one, !add(all, all, !ge(one, 0)));
  list<Predicate> Predicates = !cond(
      !eq(present, 0b001): [GFX12], !eq(present, 0b010): [GFX11], !eq(present, 0b011): [RDNA],
      !eq(present, 0b100): [GFX9], !eq(present, 0b101): [BesidesGFX11], !eq(present, 0b110): [BeforeGFX12],
      true: []<Predicate>);
}

class OperandNames<list<TypeSet> kinds, list<string> letters> {
  list<string> Names = !foreach(i, !range(kinds),
                                !if(!isa<Role>(kinds[i]), !cast<Role>(kinds[i]).RoleName, letters[i]));
}

class Encoded<list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : Instruction<!dag(outs, results, OperandNames<results, ["d", "e"]>.Names),
                  !dag(ins, operands, OperandNames<operands, ["a", "b", "c", "f", "g", "h", "i", "j"]>.Names), "", meaning> {
  string Mnemonic = !tolower(NAME);
  string Gfx9Mnemonic = Mnemonic;
  string Gfx12Mnemonic = Mnemonic;
  list<string> Mnemonics = [Gfx9Mnemonic, Mnemonic, Gfx12Mnemonic];
  list<int> Opcodes = opcodes;
  list<Predicate> Needed = [];
  list<Trait> MoreTraits = [];
  // The opcodes and mnemonics with `$a` and `$b` swapped.
  bit Commutable = false;
  list<int> SwappedOpcodes = !if(Commutable, opcodes, [-1, -1, -1]);
  list<string> SwappedMnemonics = Mnemonics;
  // Forms that are tried before those of the format.
  list<dag> ShortForms = [];
  let Predicates = PresentIn<opcodes>.Predicates # Needed;
  let Modifiers = (modifiers 0:$clamp);
}

//===--- What can follow a format in a definition ---===//

class Named<string mnemonic> { string Mnemonic = mnemonic; }
class OnGfx9<string mnemonic> { string Gfx9Mnemonic = mnemonic; }
class OnGfx12<string mnemonic> { string Gfx12Mnemonic = mnemonic; }
class Needs<list<Predicate> predicates> { list<Predicate> Needed = predicates; }
class Is<list<Trait> traits> { list<Trait> MoreTraits = traits; }
class Commutes { bit Commutable = true; }
class Reversed<list<int> opcodes, list<string> mnemonics> {
  list<int> SwappedOpcodes = opcodes;
  list<string> SwappedMnemonics = mnemonics;
}
class SetsScc { list<FixedRegister> Clobbers = [SCC]; }
// For a vector instruction whose clamp bit is always set. One that chooses has a last operand `Clamp`.
class Clamped { int AlwaysClamps = 1; }
// For the 64-bit shifts, which read one scalar at most in every generation.
class OneScalar { int ScalarLimit = 1; }
// Such as `AlsoAs<[(form SOPK_Move, "s_movk_i32", [0, 0, 0], Generations)]>`.
class AlsoAs<list<dag> forms> { list<dag> ShortForms = forms; }

//===--- Scalar ---===//

def SOP1_Layout : Layout<32, "{ $d}{${d?}${a?},}{ $a}",
    [(set 23, 9, 0x17d), (opcode 8, 8), (ScalarRegister $d, 16, 7), (WordSource $a, 0, 8)]>;
def SOP2_Layout : Layout<32, " $d, $a, $b",
    [(set 30, 2, 2), (opcode 23, 7), (ScalarRegister $d, 16, 7), (ScalarSource $a, 0, 8), (ScalarSource $b, 8, 8)]>;
def SOPC_Layout : Layout<32, " $a, $b",
    [(set 23, 9, 0x17e), (opcode 16, 7), (WordSource $a, 0, 8), (WordSource $b, 8, 8)]>;
def SOPP_Layout : Layout<32, "{ $a}", [(set 23, 9, 0x17f), (opcode 16, 7), (Unsigned $a, 0, 16)]>;
def SOPP_Branch : Layout<32, " $label", [(set 23, 9, 0x17f), (opcode 16, 7), (Signed $label, 0, 16)]>;

// `s_fmac_f32` and its like, where `$c` is in the result's register.
def SOP2_Accumulate : Layout<32, " $d, $a, $b", SOP2_Layout.Fields # [(same $c, $d)]>;
def SOP2_AddLiteral : Layout<32, " $d, $a, $b, $c", SOP2_Layout.Fields # [(OnlyLiteral $c)]>;

class SOPK_Layout<string syntax, list<dag> fields> : Layout<32, syntax, [(set 28, 4, 0xb), (opcode 23, 5)] # fields>;
def SOPK_Move : SOPK_Layout<" $d, $a", [(ScalarRegister $d, 16, 7), (Signed $a, 0, 16)]>;
def SOPK_Update : SOPK_Layout<" $d, $b", [(ScalarRegister $d, 16, 7), (same $a, $d), (Signed $b, 0, 16)]>;
def SOPK_CompareSigned : SOPK_Layout<" $a, $b", [(ScalarRegister $a, 16, 7), (Signed $b, 0, 16)]>;
def SOPK_CompareUnsigned : SOPK_Layout<" $a, $b", [(ScalarRegister $a, 16, 7), (Unsigned $b, 0, 16)]>;
def SOPK_Get : SOPK_Layout<" $d, $a", [(ScalarRegister $d, 16, 7), (Unsigned $a, 0, 16)]>;
def SOPK_Set : SOPK_Layout<" $a, $b", [(Unsigned $a, 0, 16), (ScalarRegister $b, 16, 7)]>;

class Scalar<Layout layout, list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : Encoded<opcodes, results, operands, meaning> {
  let Forms = ShortForms # [(form layout, Mnemonics, opcodes, Generations)];
  let Runs = OncePerWave;
  let Traits = [ScalarAlu] # MoreTraits;
  let Latency = 2;
}

// A result or an operand `InScc` comes last.
class SOP1<list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : Scalar<SOP1_Layout, opcodes, results, operands, meaning>;
class SOP2<list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : Scalar<SOP2_Layout, opcodes, results, operands, meaning>;
class SOPC<list<int> opcodes, list<TypeSet> operands, list<dag> meaning>
    : Scalar<SOPC_Layout, opcodes, [InScc], operands, meaning>;
class SOPK<Layout layout, list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : Scalar<layout, opcodes, results, operands, meaning>;
// It has no operand, or one constant.
class SOPP<list<int> opcodes, list<TypeSet> operands, list<dag> meaning = []>
    : Encoded<opcodes, [], operands, meaning> {
  let Forms = ShortForms # [(form SOPP_Layout, Mnemonics, opcodes, Generations)];
  let Traits = MoreTraits;
}

// An instruction on lane masks. `opcodes` are those for 32 bits, and each is followed by that for 64. The mnemonics
// lack `_b32` and `_b64`.
class OnMasks<Layout layout, string mnemonic, list<int> opcodes, list<TypeSet> results, list<TypeSet> operands,
              list<dag> meaning> : Scalar<layout, opcodes, results, operands, meaning>, Named<mnemonic> {
  let Forms = [
    (form layout, !foreach(name, Mnemonics, name # "_b32"), [-1, opcodes[1], opcodes[2]], Generations, Wave32),
    (form layout, !foreach(name, Mnemonics, name # "_b64"), !foreach(one, opcodes, !if(!lt(one, 0), -1, !add(one, 1))),
          Generations, Wave64)];
  let Runs = Anywhere;
}

//===--- Vector ---===//

defvar ConstantBus = [(when GFX9, (limit 1)), (when SinceGFX11, (limit 2))];

defvar VOP1_Bits = [(set 25, 7, 0x3f), (opcode 9, 8)];
defvar VOP2_Bits = [(opcode 25, 6), (ShortVector $d, 17, 8)] # ConstantBus;
def VOP1_Short : Layout<32, "_e32 $d, $a", VOP1_Bits # [(ShortVector $d, 17, 8), (ShortSource $a, 0, 9)]>;
def VOP2_Short : Layout<32, "_e32 $d{, $e}, $a, $b{, $c}",
    VOP2_Bits # [(ShortSource $a, 0, 9), (ShortVector $b, 9, 8), (OnlyVcc $e), (OnlyVcc $c)]>;
def VOPC_Short : Layout<32, "_e32 $d, $a, $b",
    [(set 25, 7, 0x3e), (opcode 17, 8), (OnlyVcc $d), (ShortSource $a, 0, 9), (ShortVector $b, 9, 8)]>;

// Short forms of a multiply-add: `v_fmac`, `v_fmaak` and `v_fmamk`.
def VOP2_Accumulate : Layout<32, "_e32 $d, $a, $b",
    VOP2_Bits # [(ShortSource $a, 0, 9), (ShortVector $b, 9, 8), (same $c, $d)]>;
def VOP2_AddLiteral : Layout<32, " $d, $a, $b, $c",
    VOP2_Bits # [(ShortSource $a, 0, 9), (ShortVector $b, 9, 8), (OnlyLiteral $c)]>;
def VOP2_MultiplyLiteral : Layout<32, " $d, $a, $b, $c",
    VOP2_Bits # [(ShortSource $a, 0, 9), (OnlyLiteral $b), (ShortVector $c, 9, 8)]>;
// Both ways round: `AlsoAs<EitherWay<VOP2_Accumulate, "v_fmac_f32", [0x3b, 0x2b, 0x2b]>.Forms # ...>`.
class EitherWay<Layout layout, string mnemonic, list<int> opcodes> {
  list<dag> Forms = [(form layout, mnemonic, opcodes, Generations),
                     (form layout, mnemonic, opcodes, Generations, (swap $a, $b))];
}

defvar VOP3_Prefix = [(when GFX9, (set 26, 6, 0x34)), (when SinceGFX11, (set 26, 6, 0x35))];
defvar LongSources = [(LongSource $a, 32, 9), (LongSource $b, 41, 9), (LongSource $c, 50, 9), (Unsigned $clamp, 15, 1)]
                     # ConstantBus;
defvar SignsAndHalves = [(Unsigned $a_modifiers, 61, 1, 8, 1, 11, 1), (Unsigned $b_modifiers, 62, 1, 9, 1, 12, 1),
                         (Unsigned $c_modifiers, 63, 1, 10, 1, 13, 1)];
defvar SignsAndSizes =
    [(Unsigned $a_modifiers, 61, 1, 8, 1), (Unsigned $b_modifiers, 62, 1, 9, 1), (Unsigned $c_modifiers, 63, 1, 10, 1)];
defvar Signs = [(Unsigned $a_modifiers, 61, 1), (Unsigned $b_modifiers, 62, 1), (Unsigned $c_modifiers, 63, 1)];

// `${a_modifiers#2},${b_modifiers#2},...` for the sources that there are.
class EachSource<string selector> {
  string Text = "${a_modifiers" # selector # "}{,${b_modifiers" # selector # "}}{,${c_modifiers" # selector # "}}";
}

class LongLayout<string suffix, list<dag> fields>
    : Layout<64, suffix # " $d{, $e}, $a{, $b}{, $c}< op_sel:[" # EachSource<"#2">.Text # ",0]><${clamp?} clamp>",
             VOP3_Prefix # LongSources # fields>;
defvar VectorResult = [(VectorRegister $d, 0, 8), (ScalarRegister $e, 8, 7)];
def VOP1_Long : LongLayout<"_e64", VectorResult # SignsAndSizes #
                           [(when GFX9, (opcode 16, 10, 0x140)), (when SinceGFX11, (opcode 16, 10, 0x180))]>;
def VOP2_Long : LongLayout<"_e64", VectorResult # SignsAndSizes # [(opcode 16, 10, 0x100)]>;
def VOPC_Long : LongLayout<"_e64", SignsAndSizes # [(ScalarRegister $d, 0, 8), (opcode 16, 10)]>;
def VOP3_Layout : LongLayout<"", VectorResult # SignsAndHalves # [(opcode 16, 10)]>;
def VOP3_TwoResults : LongLayout<"", VectorResult # Signs # [(opcode 16, 10)]>;
def VOP3_ScalarResult : LongLayout<"", SignsAndHalves # [(ScalarRegister $d, 0, 8), (opcode 16, 10)]>;

defvar VOP3P_Prefix = [(when GFX9, (set 23, 9, 0x1a7)), (when SinceGFX11, (set 24, 8, 0xcc)), (opcode 16, 7)];
defvar PackedSources = VOP3P_Prefix # LongSources # [
  (VectorRegister $d, 0, 8), (Unsigned $a_modifiers, 61, 1, 8, 1, 11, 1, 59, 1),
  (Unsigned $b_modifiers, 62, 1, 9, 1, 12, 1, 60, 1), (Unsigned $c_modifiers, 63, 1, 10, 1, 13, 1, 14, 1)];
defvar HighFromHigh = [(set 59, 2, 3), (set 14, 1, 1)];
def VOP3P_Layout : Layout<64, " $d, $a, $b{, $c}< op_sel:[" # EachSource<"#2">.Text # "]>< op_sel_hi:[" #
    EachSource<"!3">.Text # "]>< neg_lo:[" # EachSource<"#0">.Text # "]>< neg_hi:[" # EachSource<"#1">.Text # "]>" #
    "<${clamp?} clamp>", PackedSources # HighFromHigh>;
// An assembler would take a literal for an `f16`.
defvar NoLiterals = [(SourceOrInline $a), (SourceOrInline $b), (SourceOrInline $c)];
def VOP3P_Mixed : Layout<64, " $d, $a, $b, $c< op_sel:[" # EachSource<"#2">.Text # "]>< op_sel_hi:[" #
    EachSource<"#3">.Text # "]><${clamp?} clamp>", PackedSources # NoLiterals>;

class Vector<Layout long, list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : Encoded<opcodes, results, operands, meaning> {
  int AlwaysClamps = 0;
  int ScalarLimit = 2;
  list<dag> FormatForms = [];
  list<string> LongMnemonics = Mnemonics;
  let Forms = !if(AlwaysClamps, []<dag>, ShortForms # FormatForms) #
              [(form long, LongMnemonics, opcodes, Generations, (given $clamp, AlwaysClamps), (limit ScalarLimit))];
  let Runs = InEachLane;
  let Traits = [VectorAlu] # MoreTraits;
  let Latency = 5;
}

class VOP1<list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : Vector<VOP1_Long, opcodes, results, operands, meaning> {
  let FormatForms = [(form VOP1_Short, Mnemonics, opcodes, Generations)];
}
class TwoSources<Layout short, Layout long, list<int> opcodes, list<TypeSet> results, list<TypeSet> operands,
                 list<dag> meaning> : Vector<long, opcodes, results, operands, meaning> {
  let FormatForms = [(form short, Mnemonics, opcodes, Generations, (limit ScalarLimit)),
                     (form short, SwappedMnemonics, SwappedOpcodes, Generations, (swap $a, $b))];
}
class VOP2<list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : TwoSources<VOP2_Short, VOP2_Long, opcodes, results, operands, meaning>;
class VOPC<list<int> opcodes, list<TypeSet> operands, list<dag> meaning>
    : TwoSources<VOPC_Short, VOPC_Long, opcodes, [LaneMask], operands, meaning> {
  let Traits = [VectorAlu, Comparison] # MoreTraits;
}

// An instruction that is VOP2 in some generations has its long opcodes here, and `AlsoAs` for `VOP2_Short`.
class VOP3<list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : Vector<!if(!eq(!size(results), 2), VOP3_TwoResults, VOP3_Layout), opcodes, results, operands, meaning>;
// Its one result is an SGPR.
class VOP3S<list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : Vector<VOP3_ScalarResult, opcodes, results, operands, meaning>;
class VOP3P<list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : Vector<VOP3P_Layout, opcodes, results, operands, meaning> {
  let Traits = [VectorAlu, Packed] # MoreTraits;
}
// Its sources are `Modified`, and may have `FROM_HALF`.
class VOP3P_MIX<list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : Vector<VOP3P_Mixed, opcodes, results, operands, meaning> {
  let Traits = [VectorAlu, MixedPrecision] # MoreTraits;
}

//===--- Data-parallel primitives ---===//

def DppOld : InBanks<[VGPR], Types32 # Types16>, Role<"old"> { let Tied = true; }
def DppControl : Immediate<i32>, Role<"control">;
def DppRows : Immediate<i32>, Role<"rows">;
def DppBanks : Immediate<i32>, Role<"banks">;
def DppBound : Immediate<i32>, Role<"bound">; // 1 reads 0 from a lane that is out of range.
def DppLanes : Immediate<i32>, Role<"lanes">; // For `dpp8`: three bits for each lane.

class DppRange<int first, int last, string text, list<Predicate> predicates = []> {
  dag Case = !con((numbers first, last, first, text), !dag(numbers, predicates, ?));
}
def DppControls : Coding<!foreach(range, [
  DppRange<0, 0xff, "quad_perm:[${#0:2},${#2:2},${#4:2},${#6:2}]">, DppRange<0x101, 0x10f, "row_shl:${#0:4}">,
  DppRange<0x111, 0x11f, "row_shr:${#0:4}">, DppRange<0x121, 0x12f, "row_ror:${#0:4}">,
  DppRange<0x130, 0x130, "wave_shl:1", [GFX9]>, DppRange<0x134, 0x134, "wave_rol:1", [GFX9]>,
  DppRange<0x138, 0x138, "wave_shr:1", [GFX9]>, DppRange<0x13c, 0x13c, "wave_ror:1", [GFX9]>,
  DppRange<0x140, 0x140, "row_mirror">, DppRange<0x141, 0x141, "row_half_mirror">,
  DppRange<0x142, 0x142, "row_bcast:15", [GFX9]>, DppRange<0x143, 0x143, "row_bcast:31", [GFX9]>,
  DppRange<0x150, 0x15f, "row_newbcast:${#0:4}", [GFX9]>, DppRange<0x150, 0x15f, "row_share:${#0:4}", [RDNA]>,
  DppRange<0x160, 0x16f, "row_xmask:${#0:4}", [RDNA]>], range.Case)>;

defvar DppText = " $control row_mask:$rows bank_mask:$banks<${bound?} bound_ctrl:1>";
defvar DppSources = [(ShortVector $d, 17, 8), (ShortVector $a, 32, 8), (ShortVector $b, 9, 8)];
defvar DppFields = DppSources # [(set 0, 9, 0xfa), (DppControls $control, 40, 9), (Unsigned $bound, 51, 1),
                                 (Unsigned $banks, 56, 4), (Unsigned $rows, 60, 4)];
def VOP1_Dpp : Layout<64, !strconcat("_dpp $d, $a", DppText), VOP1_Bits # DppFields>;
def VOP2_Dpp : Layout<64, !strconcat("_dpp $d, $a, $b", DppText), [(opcode 25, 6)] # DppFields>;
def VOP1_Dpp8 : Layout<64, "_dpp $d, $a dpp8:[" #
    !interleave(!foreach(lane, !range(8), "${lanes#" # !mul(lane, 3) # ":3}"), ",") # "]",
    VOP1_Bits # DppSources # [(set 0, 9, 0xe9), (Unsigned $lanes, 40, 24)]>;

// `layout` is one of the three above. For example:
//   DPP<VOP1_Dpp, [1, 1, 1], [VgprWord], [VgprWord, DppOld, DppControl, DppRows, DppBanks, DppBound], [...]>,
//   Named<"v_mov_b32">
class DPP<Layout layout, list<int> opcodes, list<TypeSet> results, list<TypeSet> operands, list<dag> meaning>
    : Vector<layout, opcodes, results, operands, meaning> {
  let Traits = [VectorAlu, Dpp] # MoreTraits;
}
