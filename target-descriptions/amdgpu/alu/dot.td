// Dot products, and other sums over the fields of a word.

def V_LERP_U8 : OfThreeWords<[0x1cd, 0x215, 0x215], (amd_lerp $a, $b, $c)>;
def V_SAD_U8 : OfThreeWords<[0x1d9, 0x222, 0x222], (amd_sad_u8 $a, $b, $c)>;
def V_SAD_U16 : OfThreeWords<[0x1db, 0x224, 0x224], (amd_sad_u16 $a, $b, $c)>;
def V_SAD_HI_U8 : OfThreeWords<[0x1da, 0x223, 0x223], (amd_sad_hi_u8 $a, $b, $c)>;
def V_MSAD_U8 : OfThreeWords<[0x1e4, 0x239, 0x239], (amd_msad_u8 $a, $b, $c)>;
def V_QSAD_PK_U16_U8 : VOP3<[0x1e5, 0x23a, 0x23a], [EarlyVgprI64], [SrcI64, SrcI32, SrcI64], [(amd_qsad $a, $b, $c)]>,
    QuarterRate;
def V_MQSAD_PK_U16_U8 : VOP3<[0x1e6, 0x23b, 0x23b], [EarlyVgprI64], [SrcI64, SrcI32, SrcI64], [(amd_mqsad $a, $b, $c)]>,
    QuarterRate;

class Dot<list<int> opcodes, Operand result, list<TypeSet> sources, SDNode node, Predicate feature>
    : VOP3P<opcodes, [result], sources # [Clamp], [(node $a, $b, $c, imm:$saturates)]>, Is<[DotProduct]>,
    Needs<[feature]> {
  let Modifiers = (modifiers (and $saturates, 1):$clamp);
}
class DotOfWords<list<int> opcodes, SDNode node, Predicate feature>
    : Dot<opcodes, VgprI32, [SrcI32, SrcI32, SrcI32], node, feature>;
def V_DOT4_I32_I8 : DotOfWords<[0x28, -1, -1], amd_sdot4, HasDot1>;
def V_DOT8_I32_I4 : DotOfWords<[0x2a, -1, -1], amd_sdot8, HasDot1>;
def V_DOT4_U32_U8 : DotOfWords<[0x29, 0x17, 0x17], amd_udot4, HasDot7>;
def V_DOT8_U32_U4 : DotOfWords<[0x2b, 0x19, 0x19], amd_udot8, HasDot7>;
def V_DOT2_I32_I16 : Dot<[0x26, -1, -1], VgprI32, [SrcV2I16, SrcV2I16, SrcI32], amd_sdot2, HasDot2>;
def V_DOT2_U32_U16 : Dot<[0x27, -1, -1], VgprI32, [SrcV2I16, SrcV2I16, SrcI32], amd_udot2, HasDot2>;
def V_DOT2_F32_F16 : Dot<[0x23, 0x13, 0x13], VgprF32, [SrcV2F16, SrcV2F16, SrcF32], FDOT2, HasDot10>;
def V_DOT2_F32_BF16 : Dot<[-1, 0x1a, 0x1a], VgprF32, [SrcV2BF16, SrcV2BF16, SrcF32], amd_fdot2_f32_bf16, HasDot12>;

let MoreTraits = [DotProduct], Needed = [HasDot9] in {
  def V_DOT2_F16_F16 : VOP3<[-1, 0x266, 0x266], [VgprF16], [SrcV2F16, SrcV2F16, SrcF16], [(amd_fdot2_f16 $a, $b, $c)]>;
  def V_DOT2_BF16_BF16 : VOP3<[-1, 0x267, 0x267], [VgprBF16], [SrcV2BF16, SrcV2BF16, SrcBF16],
                              [(amd_fdot2_bf16 $a, $b, $c)]>;
}

// `f` and `g` say which of the factors are signed, in the bits that would negate them.
def VOP3P_Signs : Layout<64, " $d, $a, $b, $c< neg_lo:[${f#0},${g#0},0]><${clamp?} clamp>",
    VOP3P_Prefix # LongSources # HighFromHigh # [(VectorRegister $d, 0, 8), (Unsigned $f, 61, 1),
                                                 (Unsigned $g, 62, 1)]>;
multiclass DotOfEitherSign<list<int> opcodes, SDNode node, SDNode signed_node> {
  def NAME : Vector<VOP3P_Signs, opcodes, [VgprI32], [SrcI32, SrcI32, SrcI32, Imm32, Imm32, Clamp],
                    [(node imm:$a_signed, $a, imm:$b_signed, $b, $c, imm:$saturates)]>,
             Is<[Packed, DotProduct]>, Needs<[HasDot8]> {
    let Modifiers = (modifiers (and $a_signed, 1):$f, (and $b_signed, 1):$g, (and $saturates, 1):$clamp);
  }
  def _signed : Pat<(signed_node $a, $b, $c, $saturates), (node -1, $a, -1, $b, $c, $saturates)>, Requires<[HasDot8]>;
}
defm V_DOT4_I32_IU8 : DotOfEitherSign<[-1, 0x16, 0x16], amd_sudot4, amd_sdot4>;
defm V_DOT8_I32_IU4 : DotOfEitherSign<[-1, 0x18, 0x18], amd_sudot8, amd_sdot8>;
