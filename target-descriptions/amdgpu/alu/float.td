// Float arithmetic, signs, rounding, and least and greatest values.

class SingleOf1<list<int> opcodes, SDNode node> : VOP1<opcodes, [VgprF32], [ModF32], [(node $a)]>;
class HalfOf1<list<int> opcodes, SDNode node> : VOP1<opcodes, [VgprF16], [ModF16], [(node $a)]>;
class DoubleOf1<list<int> opcodes, SDNode node> : VOP1<opcodes, [VgprF64], [ModF64], [(node $a)]>, OnDoubles;
class SingleOf2<list<int> opcodes, SDNode node> : VOP2Or3<opcodes, [VgprF32], [ModF32, ModF32], [(node $a, $b)]>;
class HalfOf2<list<int> opcodes, SDNode node> : VOP2Or3<opcodes, [VgprF16], [ModF16, ModF16], [(node $a, $b)]>;
class DoubleOf2<list<int> opcodes, SDNode node>
    : VOP2Or3<opcodes, [VgprF64], [ModF64, ModF64], [(node $a, $b)]>, OnDoubles, Commutes;
class PackedOf2<list<int> opcodes, SDNode node> : VOP3P<opcodes, [VgprV2F16], [PackedF16, PackedF16], [(node $a, $b)]>;
class SingleOf3<list<int> opcodes, dag meaning> : VOP3<opcodes, [VgprF32], [ModF32, ModF32, ModF32], [meaning]>;
class HalfOf3<list<int> opcodes, dag meaning> : VOP3<opcodes, [VgprF16], [ModF16, ModF16, ModF16], [meaning]>;
class DoubleOf3<list<int> opcodes, dag meaning>
    : VOP3<opcodes, [VgprF64], [ModF64, ModF64, ModF64], [meaning]>, OnDoubles;

class ScalarOf1<list<int> opcodes, Operand result, Operand source, SDNode node>
    : SOP1<opcodes, [result], [source], [(node $a)]>, Needs<[HasScalarFloat]>, Takes<4>;
class ScalarOf2<list<int> opcodes, Operand kind, SDNode node>
    : SOP2<opcodes, [kind], [kind, kind], [(node $a, $b)]>, Needs<[HasScalarFloat]>, Takes<4>;

def WithArithmetic : TypeList<[f16, f32, f64, v2f16, v2f32]>;
def WithExtremes : TypeList<[f16, f32, f64, v2f16]>;

//===--- Sums and products ---===//

def V_ADD_F32 : VOP2<[0x01, 0x03, 0x03], [VgprF32], [ModF32, ModF32], [(fadd $a, $b)]>, Commutes;
def V_SUB_F32 : VOP2<[0x02, 0x04, 0x04], [VgprF32], [ModF32, ModF32], [(fsub $a, $b)]>,
                Reversed<[0x03, 0x05, 0x05], !listsplat("v_subrev_f32", 3)>;
def V_MUL_F32 : VOP2<[0x05, 0x08, 0x08], [VgprF32], [ModF32, ModF32], [(fmul $a, $b)]>, Commutes;
def V_FMA_F32 : SingleOf3<[0x1cb, 0x213, 0x213], (fma $a, $b, $c)>,
                AlsoAs<EitherWay<VOP2_Accumulate, "v_fmac_f32", [0x3b, 0x2b, 0x2b]>.Forms #
                       EitherWay<VOP2_AddLiteral, "v_fmaak_f32", [0x18, 0x2d, 0x2d]>.Forms #
                       EitherWay<VOP2_MultiplyLiteral, "v_fmamk_f32", [0x17, 0x2c, 0x2c]>.Forms>;
def V_MUL_DX9_ZERO_F32 : SingleOf2<[0x2a1, 0x107, 0x107], FMUL_LEGACY>, OnGfx9<"v_mul_legacy_f32">, Commutes;
def V_FMA_DX9_ZERO_F32 : SingleOf3<[-1, 0x209, 0x209], (amd_fma_legacy $a, $b, $c)>;

def V_ADD_F16 : HalfOf2<[0x11f, 0x132, 0x132], fadd>, Commutes;
def V_SUB_F16 : HalfOf2<[0x120, 0x133, 0x133], fsub>, Reversed<[0x121, 0x134, 0x134], !listsplat("v_subrev_f16", 3)>;
def V_MUL_F16 : HalfOf2<[0x122, 0x135, 0x135], fmul>, Commutes;
def V_FMA_F16 : HalfOf3<[0x206, 0x248, 0x248], (fma $a, $b, $c)>,
    AlsoAs<EitherWay<VOP2_Accumulate, "v_fmac_f16", [-1, 0x36, 0x36]>.Forms>;

def V_ADD_F64 : DoubleOf2<[0x280, 0x327, 0x102], fadd>;
def V_MUL_F64 : DoubleOf2<[0x281, 0x328, 0x106], fmul>;
def V_FMA_F64 : DoubleOf3<[0x1cc, 0x214, 0x214], (fma $a, $b, $c)>,
                AlsoAs<EitherWay<VOP2_Accumulate, "v_fmac_f64", [0x04, -1, -1]>.Forms>;

def V_PK_ADD_F16 : PackedOf2<[0x0f, 0x0f, 0x0f], fadd>;
def V_PK_MUL_F16 : PackedOf2<[0x10, 0x10, 0x10], fmul>;
def V_PK_FMA_F16 : VOP3P<[0x0e, 0x0e, 0x0e], [VgprV2F16], [PackedF16, PackedF16, PackedF16], [(fma $a, $b, $c)]>;
foreach type = [f64, v2f16, v2f32] in def fsub_ # type : Expand<(fsub:$n type:$a, $b), (fadd:$n $a, (fneg $b))>;

def S_ADD_F32 : ScalarOf2<[-1, 0x40, 0x40], SgprF32, fadd>;
def S_SUB_F32 : ScalarOf2<[-1, 0x41, 0x41], SgprF32, fsub>;
def S_MUL_F32 : ScalarOf2<[-1, 0x44, 0x44], SgprF32, fmul>;
def S_ADD_F16 : ScalarOf2<[-1, 0x49, 0x49], SgprF16, fadd>;
def S_SUB_F16 : ScalarOf2<[-1, 0x4a, 0x4a], SgprF16, fsub>;
def S_MUL_F16 : ScalarOf2<[-1, 0x4d, 0x4d], SgprF16, fmul>;
let Needed = [HasScalarFloat], Latency = 4 in {
  def S_FMAC_F32 : SOP2<[-1, 0x47, 0x47], [SgprF32], [SgprF32, SgprF32, TiedSgprF32], [(fma $a, $b, $c)]>;
  def S_FMAC_F16 : SOP2<[-1, 0x4e, 0x4e], [SgprF16], [SgprF16, SgprF16, TiedSgprF16], [(fma $a, $b, $c)]>;
}

//===--- Fusing ---===//

// An `fma` is as fast as a sum, so a product is fused into each of its uses.
def fused_fmuladd : Expand<(fmuladd:$n WithArithmetic:$a, $b, $c), (fma:$n $a, $b, $c)>;
defvar ProductOfAB = (fmul:$product WithArithmetic:$a, $b);
defvar MayFuse = [(allows_contraction $n), (allows_contraction $product)];
def fused_sum : Combine<(fadd:$n ProductOfAB, $c), (fma:$n $a, $b, $c), MayFuse>;
def fused_negated_sum : Combine<(fadd:$n (fneg ProductOfAB), $c), (fma:$n (fneg $a), $b, $c), MayFuse>;
def fused_difference : Combine<(fsub:$n ProductOfAB, $c), (fma:$n $a, $b, (fneg $c)), MayFuse>;
def fused_subtrahend : Combine<(fsub:$n $c, ProductOfAB), (fma:$n (fneg $a), $b, $c), MayFuse>;

defvar WidenedForms = !listflatten(!foreach(sign, [0, NEG], [
  Modifies<!if(sign, (fneg (f32 (fpext (f16 (extract_element v2f16:$x, 1))))),
                     (f32 (fpext (f16 (extract_element v2f16:$x, 1))))), !or(sign, FROM_HALF, HIGH_HALF)>,
  Modifies<!if(sign, (fneg (f32 (fpext f16:$x))), (f32 (fpext f16:$x))), !or(sign, FROM_HALF)>]));
def MixedF32 : Modified<[f32], SrcF32, WidenedForms # SignModifiers>;
def V_FMA_MIX_F32 : VOP3P_MIX<[0x20, 0x20, 0x20], [VgprF32], [MixedF32, MixedF32, MixedF32],
                              [(amd_fma_mix $a, $b, $c)]>;

// A constant `f16` would have been extended already, so `$h` is in a register.
defvar WidenedA = (f32 (fpext:$a f16:$h));
defvar NIsPerLane = (per_lane $n);
def mixed_factor : Pat<(fma:$n WidenedA, $b, $c), (amd_fma_mix $a, $b, $c), [NIsPerLane]>;
def mixed_addend : Pat<(fma:$n $b, $c, WidenedA), (amd_fma_mix $b, $c, $a), [NIsPerLane]>;
def mixed_sum : Pat<(fadd:$n WidenedA, $c), (amd_fma_mix $a, "1.0", $c), [NIsPerLane, (one_use $a)]>;
def mixed_product : Pat<(fmul:$n WidenedA, $b), (amd_fma_mix $a, $b, (fneg "0.0")), [NIsPerLane, (one_use $a)]>;
def V_FMA_MIXLO_F16 : VOP3P_MIX<[0x21, 0x21, 0x21], [VgprF16], [MixedF32, MixedF32, MixedF32],
                                [(fptrunc (fma:$n $a, $b, $c))]>,
                      Provided<[NIsUsedOnce, NIsPerLane, (allows_contraction $n)]>;
def high_lane_widened : Pat<(f32 (fpext:$n (extract_element v2f16:$a, 1))),
                            (amd_fma_mix (fpext (f16 (extract_element $a, (i32 1)))), "1.0", (fneg "0.0")),
                            [NIsPerLane]>;

//===--- Signs ---===//

// They stay nodes until selection, where most become modifiers.
multiclass SignIn<ValueType type, int sign> {
  defvar magnitude = !xor(sign, 0xffffffff);
  defvar word = !if(!eq(type, f64), HighWordA, RegisterOfA);
  foreach change = [(fneg (xor word, sign)), (fabs (and word, magnitude))] in {
    defvar node = !getdagop<SDNode>(change);
    defvar changed = !getdagarg<dag>(change, 0);
    def _ # node : Pat<(node type:$a),
                       !if(!eq(type, f64), (register_tuple LowWordA, changed), (subregister changed, 0))>;
  }
}
defm half_sign : SignIn<f16, 0x8000>;
defm single_sign : SignIn<f32, 0x80000000>;
defm double_sign : SignIn<f64, 0x80000000>;
defm packed_sign : SignIn<v2f16, 0x80008000>;

def double_negation : Combine<(fneg (fneg WithArithmetic:$a)), (value $a)>;
def magnitude_of_negation : Combine<(fabs (fneg WithArithmetic:$a)), (fabs $a)>;
def negated_product : Pat<(fneg (fmul:$n NativeFloat:$a, $b)), (fmul (fneg $a), $b), [NIsUsedOnce, NIsPerLane]>;

//===--- Rounding ---===//

def V_TRUNC_F16 : HalfOf1<[0x46, 0x5d, 0x5d], ftrunc>;
def V_TRUNC_F32 : SingleOf1<[0x1c, 0x21, 0x21], ftrunc>;
def V_TRUNC_F64 : DoubleOf1<[0x17, 0x17, 0x17], ftrunc>;
def V_CEIL_F16 : HalfOf1<[0x45, 0x5c, 0x5c], fceil>;
def V_CEIL_F32 : SingleOf1<[0x1d, 0x22, 0x22], fceil>;
def V_CEIL_F64 : DoubleOf1<[0x18, 0x18, 0x18], fceil>;
def V_FLOOR_F16 : HalfOf1<[0x44, 0x5b, 0x5b], ffloor>;
def V_FLOOR_F32 : SingleOf1<[0x1f, 0x24, 0x24], ffloor>;
def V_FLOOR_F64 : DoubleOf1<[0x1a, 0x1a, 0x1a], ffloor>;
def V_RNDNE_F16 : HalfOf1<[0x47, 0x5e, 0x5e], froundeven>;
def V_RNDNE_F32 : SingleOf1<[0x1e, 0x23, 0x23], froundeven>;
def V_RNDNE_F64 : DoubleOf1<[0x19, 0x19, 0x19], froundeven>;
def V_FRACT_F16 : HalfOf1<[0x48, 0x5f, 0x5f], FRACT>;
def V_FRACT_F32 : SingleOf1<[0x1b, 0x20, 0x20], FRACT>;
def V_FRACT_F64 : DoubleOf1<[0x32, 0x3e, 0x3e], FRACT>;

def S_TRUNC_F16 : ScalarOf1<[-1, 0x6d, 0x6d], SgprF16, SgprF16, ftrunc>;
def S_TRUNC_F32 : ScalarOf1<[-1, 0x62, 0x62], SgprF32, SgprF32, ftrunc>;
def S_CEIL_F16 : ScalarOf1<[-1, 0x6b, 0x6b], SgprF16, SgprF16, fceil>;
def S_CEIL_F32 : ScalarOf1<[-1, 0x60, 0x60], SgprF32, SgprF32, fceil>;
def S_FLOOR_F16 : ScalarOf1<[-1, 0x6c, 0x6c], SgprF16, SgprF16, ffloor>;
def S_FLOOR_F32 : ScalarOf1<[-1, 0x61, 0x61], SgprF32, SgprF32, ffloor>;
def S_RNDNE_F16 : ScalarOf1<[-1, 0x6e, 0x6e], SgprF16, SgprF16, froundeven>;
def S_RNDNE_F32 : ScalarOf1<[-1, 0x63, 0x63], SgprF32, SgprF32, froundeven>;

//===--- Least and greatest ---===//

def V_MIN_F16 : HalfOf2<[0x12e, 0x13a, 0x130], amd_fmin>, OnGfx12<"v_min_num_f16">, Commutes;
def V_MAX_F16 : HalfOf2<[0x12d, 0x139, 0x131], amd_fmax>, OnGfx12<"v_max_num_f16">, Commutes;
def V_MIN_F32 : VOP2<[0x0a, 0x0f, 0x15], [VgprF32], [ModF32, ModF32], [(amd_fmin $a, $b)]>, OnGfx12<"v_min_num_f32">,
    Commutes;
def V_MAX_F32 : VOP2<[0x0b, 0x10, 0x16], [VgprF32], [ModF32, ModF32], [(amd_fmax $a, $b)]>, OnGfx12<"v_max_num_f32">,
    Commutes;
def V_MIN_F64 : DoubleOf2<[0x282, 0x329, 0x10d], amd_fmin>, OnGfx12<"v_min_num_f64">;
def V_MAX_F64 : DoubleOf2<[0x283, 0x32a, 0x10e], amd_fmax>, OnGfx12<"v_max_num_f64">;
def V_PK_MIN_F16 : PackedOf2<[0x11, 0x11, 0x1b], amd_fmin>, OnGfx12<"v_pk_min_num_f16">;
def V_PK_MAX_F16 : PackedOf2<[0x12, 0x12, 0x1c], amd_fmax>, OnGfx12<"v_pk_max_num_f16">;
def S_MIN_F16 : ScalarOf2<[-1, 0x4b, 0x4b], SgprF16, amd_fmin>, OnGfx12<"s_min_num_f16">;
def S_MAX_F16 : ScalarOf2<[-1, 0x4c, 0x4c], SgprF16, amd_fmax>, OnGfx12<"s_max_num_f16">;
def S_MIN_F32 : ScalarOf2<[-1, 0x42, 0x42], SgprF32, amd_fmin>, OnGfx12<"s_min_num_f32">;
def S_MAX_F32 : ScalarOf2<[-1, 0x43, 0x43], SgprF32, amd_fmax>, OnGfx12<"s_max_num_f32">;

let Guards = NIsWorthFolding in {
  def V_MIN3_F16 : HalfOf3<[0x1f4, 0x249, 0x22b], (amd_fmin (amd_fmin:$n $a, $b), $c)>, OnGfx12<"v_min3_num_f16">;
  def V_MAX3_F16 : HalfOf3<[0x1f7, 0x24c, 0x22c], (amd_fmax (amd_fmax:$n $a, $b), $c)>, OnGfx12<"v_max3_num_f16">;
  def V_MIN3_F32 : SingleOf3<[0x1d0, 0x219, 0x229], (amd_fmin (amd_fmin:$n $a, $b), $c)>, OnGfx12<"v_min3_num_f32">;
  def V_MAX3_F32 : SingleOf3<[0x1d3, 0x21c, 0x22a], (amd_fmax (amd_fmax:$n $a, $b), $c)>, OnGfx12<"v_max3_num_f32">;
  def V_MINMAX_F32 : SingleOf3<[-1, 0x25f, 0x268], (amd_fmax (amd_fmin:$n $a, $b), $c)>, OnGfx12<"v_minmax_num_f32">;
  def V_MAXMIN_F32 : SingleOf3<[-1, 0x25e, 0x269], (amd_fmin (amd_fmax:$n $a, $b), $c)>, OnGfx12<"v_maxmin_num_f32">;
}
def V_MED3_F16 : HalfOf3<[0x1fa, 0x24f, 0x232], (FMED3 $a, $b, $c)>, OnGfx12<"v_med3_num_f16">;
def V_MED3_F32 : SingleOf3<[0x1d6, 0x21f, 0x231], (FMED3 $a, $b, $c)>, OnGfx12<"v_med3_num_f32">;
def unit_range : Pat<(amd_fmin (amd_fmax:$n f32:$a, "0.0"), "1.0"), (FMED3 $a, "0.0", "1.0"),
                     [NIsUsedOnce, NIsPerLane]>;

def V_MINIMUM_F16 : HalfOf2<[-1, -1, 0x367], fminimum>;
def V_MAXIMUM_F16 : HalfOf2<[-1, -1, 0x368], fmaximum>;
def V_MINIMUM_F32 : SingleOf2<[-1, -1, 0x365], fminimum>;
def V_MAXIMUM_F32 : SingleOf2<[-1, -1, 0x366], fmaximum>;
def V_MINIMUM_F64 : DoubleOf2<[-1, -1, 0x341], fminimum>;
def V_MAXIMUM_F64 : DoubleOf2<[-1, -1, 0x342], fmaximum>;
def V_PK_MINIMUM_F16 : PackedOf2<[-1, -1, 0x1d], fminimum>;
def V_PK_MAXIMUM_F16 : PackedOf2<[-1, -1, 0x1e], fmaximum>;

multiclass Extremes<SDNode native, SDNode loose, SDNode number, SDNode strict> {
  def _loose : Expand<(loose:$n WithExtremes:$a, $b), (native:$n $a, $b)>;
  def _number : Expand<(number WithExtremes:$a, $b), (native (fcanonicalize $a), (fcanonicalize $b))>;
  def _number_directly : Expand<(number:$n WithExtremes:$a, $b), (native $a, $b), [(any_of GFX12, (no_nans $n))]>;
  def _strict : Expand<(strict NativeFloat:$a, $b), (select (setcc $a, $b, SETUO), "NaN", (native $a, $b))>;
  def _strict_directly : Expand<(strict:$n WithExtremes:$a, $b), (native $a, $b), [(no_nans $n)]>;
}
defm least : Extremes<amd_fmin, fminnum, fminimumnum, fminimum>;
defm greatest : Extremes<amd_fmax, fmaxnum, fmaximumnum, fmaximum>;

def canonical_by_max : Expand<(fcanonicalize WithExtremes:$a), (amd_fmax $a, $a)>;
foreach node = [fadd, fsub, fmul, amd_fmin, amd_fmax] in
  def canonical_ # node : Combine<(fcanonicalize (node:$n WithExtremes:$a, $b)), (value $n)>;
def canonical_fma : Combine<(fcanonicalize (fma:$n WithExtremes:$a, $b, $c)), (value $n)>;
defvar SingleMagnitude = (and UnsignedC, 0x7fffffff);
def canonical_constant : Combine<(fcanonicalize (f32 imm:$c)), (value $c),
                                 [(at_most SingleMagnitude, 0x7f800000),
                                  (any_of (equal SingleMagnitude, 0), (at_most 0x00800000, SingleMagnitude))]>;

//===--- bfloat ---===//

def : Promote<[fadd, fsub, fmul, fdiv, fsqrt, setcc, fminnum, fmaxnum, fminimumnum, fmaximumnum, fminimum, fmaximum,
               ffloor, fceil, ftrunc, froundeven, fround, fcanonicalize], [bf16], f32>;
