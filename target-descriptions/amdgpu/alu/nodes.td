// Arithmetic nodes beyond those of LLVM's enum. A node that no instruction has for its meaning is a step of an
// expansion.

// A condition that all lanes agree on, in SCC. Selection makes it just before its one use.
def amd_to_scc : PureNode<SDTypeProfile<(outs i1), (ins i1:$a)>, (value $a)>;

// The pair of the 16 bits from bit `a_start` of one register and from bit `b_start` of another.
def amd_pack : PureNode<SDTypeProfile<(outs RegisterT), (ins AnyValue:$a, AnyValue:$b, i32:$a_start, i32:$b_start)>,
                        (subregister (i32 (or (and (srl (subregister $a, 0), $a_start), 0xffff),
                                              (shl (srl (subregister $b, 0), $b_start), 16))), 0)>;

// Before gfx12 a signalling NaN wins.
defvar SignallingNanWins = (and (i1 (const (sub 0, BeforeGFX12))), (or (is_fpclass $a, 1), (is_fpclass $b, 1)));
def amd_fmin : PureNode<FloatBinary, (select SignallingNanWins, "NaN", (fminimumnum $a, $b)), [Lanewise, Commutative]>;
def amd_fmax : PureNode<FloatBinary, (select SignallingNanWins, "NaN", (fmaximumnum $a, $b)), [Lanewise, Commutative]>;

// An `fma` that is worth reading its operands as `f16`.
def amd_fma_mix : PureNode<SDTypeProfile<(outs f32), (ins f32:$a, f32:$b, f32:$c)>, (fma $a, $b, $c)>;
def amd_fma_legacy : PureNode<FloatTernary,
                              (select (or (setcc $a, "0.0", SETOEQ), (setcc $b, "0.0", SETOEQ)), $c, (fma $a, $b, $c))>;
def amd_sqrt : ApproximateNode<FloatUnary, (fsqrt $a), SpecialFunctionBound>;

// The results of `ffrexp`. The exponent of an infinity or a NaN is 0.
def amd_exponent : PureNode<FloatToInt, (select (setcc (fabs $a), "inf", SETOLT), (second (ffrexp $a)), 0)>;
def amd_mantissa : PureNode<FloatUnary, (fldexp $a, (i32 (sub 0, (amd_exponent $a))))>;

// The `b`th 53 bits of 2/pi, from where the exponent of `a` makes them matter.
def amd_trig_preop : NodeWith<(outs f64), (ins f64:$a, i32:$b)>, IsPrimitive<"trig_preop">;

// The coordinates on a cube map of the direction (`a`, `b`, `c`).
foreach name = ["cubeid", "cubesc", "cubetc", "cubema"] in def amd_ # name : SDNode<FloatTernary>, IsPrimitive<name>;

//===--- Sums over the fields of a word ---===//

class FieldsAt<SDNode extract, int width, int index> {
  dag A = (extract $a, !mul(width, index), width);
  dag B = (extract $b, !mul(width, index), width);
}
class AbsoluteDifference<int width, int index> : FieldsAt<BFE_U32, width, index> {
  dag Dag = (sub (umax A, B), (umin A, B));
}
class SumOf<list<dag> terms> {
  dag Dag = !foldl(!head(terms), !tail(terms), total, term, (add total, term));
}
class SumOfDifferences<int width>
    : SumOf<!foreach(index, !range(!div(32, width)), AbsoluteDifference<width, index>.Dag)>;

def amd_sad_u8 : PureNode<WordTernary, (add SumOfDifferences<8>.Dag, $c)>;
def amd_sad_u16 : PureNode<WordTernary, (add SumOfDifferences<16>.Dag, $c)>;
def amd_sad_hi_u8 : PureNode<WordTernary, (add (shl SumOfDifferences<8>.Dag, 16), $c)>;
// A zero byte of `b` adds nothing.
def amd_msad_u8 : PureNode<WordTernary, (add SumOf<!foreach(index, !range(4), (select
    (setcc FieldsAt<BFE_U32, 8, index>.B, 0, SETEQ), 0, AbsoluteDifference<8, index>.Dag))>.Dag, $c)>;
// Four such sums, with `a` moved down a byte for each.
def SlidingSums : SDTypeProfile<(outs i64), (ins i64:$a, i32:$b, i64:$c)>;
def amd_qsad : SDNode<SlidingSums>, IsPrimitive<"qsad">;
def amd_mqsad : SDNode<SlidingSums>, IsPrimitive<"mqsad">;

// The mean of each two bytes, rounded up where the byte of `c` is odd.
class MeanOfBytes<int index> : FieldsAt<BFE_U32, 8, index> {
  dag Dag = (shl (srl (add (add A, B), (BFE_U32 $c, !mul(8, index), 1)), 1), !mul(8, index));
}
def amd_lerp : PureNode<WordTernary, SumOf<!foreach(index, !range(4), MeanOfBytes<index>.Dag)>.Dag>;
def amd_alignbyte : PureNode<WordTernary, (fshr $a, $b, (shl $c, 3))>;
// `c` with its byte `b` replaced by `a`.
def amd_cvt_pk_u8 : PureNode<SDTypeProfile<(outs i32), (ins f32:$a, i32:$b, i32:$c)>,
  (BFI (BFM 8, (shl $b, 3)), (shl (umin (fptoui_sat (froundeven $a)), 255), (and (shl $b, 3), 31)), $c)>;

class DotOfFields<SDNode of_a, SDNode of_b, int width>
    : SumOf<!foreach(index, !range(!div(32, width)),
                     (mul FieldsAt<of_a, width, index>.A, FieldsAt<of_b, width, index>.B))>;
class IntegerDot<SDNode extract, SDNode saturating, int width>
    : PureNode<SDTypeProfile<(outs i32), (ins i32:$a, i32:$b, i32:$c, i1:$saturates)>,
               (select $saturates, (saturating DotOfFields<extract, extract, width>.Dag, $c),
                                   (add DotOfFields<extract, extract, width>.Dag, $c))>;
def amd_sdot4 : IntegerDot<BFE_I32, saddsat, 8>;
def amd_udot4 : IntegerDot<BFE_U32, uaddsat, 8>;
def amd_sdot8 : IntegerDot<BFE_I32, saddsat, 4>;
def amd_udot8 : IntegerDot<BFE_U32, uaddsat, 4>;
def PairDot : SDTypeProfile<(outs i32), (ins v2i16:$a, v2i16:$b, i32:$c, i1:$saturates)>;
def amd_sdot2 : SDNode<PairDot>, IsPrimitive<"signed_dot">;
def amd_udot2 : SDNode<PairDot>, IsPrimitive<"unsigned_dot">;
def EitherSignDot : SDTypeProfile<(outs i32), (ins i1:$a_signed, i32:$a, i1:$b_signed, i32:$b, i32:$c, i1:$saturates)>;
def amd_sudot4 : SDNode<EitherSignDot>, IsPrimitive<"dot_of_bytes">;
def amd_sudot8 : SDNode<EitherSignDot>, IsPrimitive<"dot_of_nibbles">;

let ErrorBound = "its roundings are not documented" in {
  def amd_fdot2_f16 : PureNode<SDTypeProfile<(outs f16), (ins v2f16:$a, v2f16:$b, f16:$c)>,
                               (fptrunc (FDOT2 $a, $b, (fpext $c), 0))>;
  def amd_fdot2_f32_bf16 : NodeWith<(outs f32), (ins v2bf16:$a, v2bf16:$b, f32:$c, i1:$clamp)>,
                           IsPrimitive<"float_dot">;
  def amd_fdot2_bf16 : PureNode<SDTypeProfile<(outs bf16), (ins v2bf16:$a, v2bf16:$b, bf16:$c)>,
                                (fptrunc (amd_fdot2_f32_bf16 $a, $b, (fpext $c), 0))>;
}
