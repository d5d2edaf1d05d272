// The arithmetic `llvm.amdgcn` intrinsics.

class AluIntrinsic<string name, SDNode node> : Intrinsic<"llvm.amdgcn." # name, node>;

def : AluIntrinsic<"rcp", RCP>;
def : AluIntrinsic<"rsq", RSQ>;
def : AluIntrinsic<"rsq.clamp", RSQ_CLAMP>;
def : AluIntrinsic<"sqrt", amd_sqrt>;
def : AluIntrinsic<"exp2", EXP>;
def : AluIntrinsic<"log", LOG>;
def : AluIntrinsic<"sin", SIN_HW>;
def : AluIntrinsic<"cos", COS_HW>;
def : AluIntrinsic<"fract", FRACT>;
def : AluIntrinsic<"frexp.mant", amd_mantissa>;
def : AluIntrinsic<"frexp.exp", amd_exponent>;
def : AluIntrinsic<"ldexp", fldexp>;
def : AluIntrinsic<"trig.preop", amd_trig_preop>;
def : AluIntrinsic<"class", FP_CLASS>;
def : AluIntrinsic<"fmed3", FMED3>;
def : AluIntrinsic<"fmul.legacy", FMUL_LEGACY>;
def : AluIntrinsic<"fma.legacy", amd_fma_legacy>;
def : AluIntrinsic<"div.fmas", DIV_FMAS>;
def : AluIntrinsic<"div.fixup", DIV_FIXUP>;
foreach name = ["cubeid", "cubesc", "cubetc", "cubema"] in def : AluIntrinsic<name, !cast<SDNode>("amd_" # name)>;

// The intrinsic says with a constant which of the two it scales.
def amd_div_scale : NodeWith<(outs FloatT, i1), (ins FloatT:$a, FloatT:$b, i1:$scales_a)>,
                    Means<[(DIV_SCALE (select $scales_a, $a, $b), $b, $a)]>;
def : AluIntrinsic<"div.scale", amd_div_scale>;

def : AluIntrinsic<"cvt.pkrtz", CVT_PKRTZ_F16_F32>;
def : AluIntrinsic<"cvt.pknorm.i16", CVT_PKNORM_I16_F32>;
def : AluIntrinsic<"cvt.pknorm.u16", CVT_PKNORM_U16_F32>;
def : AluIntrinsic<"cvt.pk.i16", CVT_PK_I16_I32>;
def : AluIntrinsic<"cvt.pk.u16", CVT_PK_U16_U32>;
def : AluIntrinsic<"cvt.pk.u8.f32", amd_cvt_pk_u8>;

def : AluIntrinsic<"ubfe", BFE_U32>;
def : AluIntrinsic<"sbfe", BFE_I32>;
def : AluIntrinsic<"sffbh", FFBH_I32>;
def : AluIntrinsic<"perm", PERM>;
def : AluIntrinsic<"alignbit", fshr>;
def : AluIntrinsic<"alignbyte", amd_alignbyte>;
def : AluIntrinsic<"mul.u24", MUL_U24>;
def : AluIntrinsic<"mul.i24", MUL_I24>;
def : AluIntrinsic<"mulhi.u24", MULHI_U24>;
def : AluIntrinsic<"mulhi.i24", MULHI_I24>;

def : AluIntrinsic<"lerp", amd_lerp>;
def : AluIntrinsic<"sad.u8", amd_sad_u8>;
def : AluIntrinsic<"sad.u16", amd_sad_u16>;
def : AluIntrinsic<"sad.hi.u8", amd_sad_hi_u8>;
def : AluIntrinsic<"msad.u8", amd_msad_u8>;
def : AluIntrinsic<"qsad.pk.u16.u8", amd_qsad>;
def : AluIntrinsic<"mqsad.pk.u16.u8", amd_mqsad>;

foreach name = ["sdot2", "udot2", "sdot4", "udot4", "sudot4", "sdot8", "udot8", "sudot8"] in
  def : AluIntrinsic<name, !cast<SDNode>("amd_" # name)>;
def : AluIntrinsic<"fdot2", FDOT2>;
def : AluIntrinsic<"fdot2.f16.f16", amd_fdot2_f16>;
def : AluIntrinsic<"fdot2.bf16.bf16", amd_fdot2_bf16>;
def : AluIntrinsic<"fdot2.f32.bf16", amd_fdot2_f32_bf16>;
