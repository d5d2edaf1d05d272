// Matrix products across a wave: `d = a * b + c`. The result takes the place of `c`, and must not overlap a factor.

// The kinds of operand for that many words.
class WordsOf<int count> {
  defvar suffix = "B" # !mul(count, 32);
  Operand Factor = !cast<Operand>("Vgpr" # suffix);
  Operand Sum = !cast<Operand>("TiedVgpr" # suffix);
  Operand Result = !cast<Operand>("EarlyVgpr" # suffix);
}

multiclass ProductNode<string name, dag operands> {
  def NAME : NodeWith<(outs RegisterT), operands, [Convergent, Divergent, InWords]>, IsPrimitive<NAME>;
  def : Intrinsic<"llvm.amdgcn." # name, !cast<SDNode>(NAME)>;
}
defvar Factors = (ins RegisterU:$a, RegisterU:$b, RegisterT:$c);

defvar ProductFields = VOP3P_Prefix # [(VectorRegister $d, 0, 8), (VectorSource $a, 32, 9), (VectorSource $b, 41, 9),
                                       (VectorSource $c, 50, 9)];

class Product<int factor, int sum, dag more, dag meaning>
    : Instruction<(outs WordsOf<sum>.Result:$d),
                  !con((ins WordsOf<factor>.Factor:$a, WordsOf<factor>.Factor:$b, WordsOf<sum>.Sum:$c), more), "", [meaning]> {
  let Runs = InEachLane;
}

//===--- WMMA ---===//

def WmmaLayout : Layout<64, " $d, $a, $b, $c{< op_sel:[0,0,$high]>}{< neg_lo:[${signs#0},${signs#1},0]>}<${clamp?} clamp>",
    ProductFields # HighFromHigh # [(Unsigned $high, 13, 1), (Unsigned $signs, 61, 2), (Unsigned $clamp, 15, 1)]>;

// `factors` and `sums` have the words for gfx11 and then for gfx12, each in a wave of 32 and of 64. 0 is no instruction.
multiclass Wmma<int number, list<int> factors, list<int> sums, dag more, dag meaning, dag implied = (modifiers)> {
  foreach i = !range(4) in if factors[i] then {
    defvar generation = !if(!lt(i, 2), GFX11, GFX12);
    defvar size = !if(!and(i, 1), Wave64, Wave32);
    def NAME # _ # generation # !if(!and(i, 1), "_W64", "_W32") : Product<factors[i], sums[i], more, meaning> {
      let Forms = [(form WmmaLayout, !tolower(NAME), number, generation, size)];
      let Predicates = [generation, size];
      let Modifiers = implied;
      let Traits = [VectorAlu, Matrix];
      let Latency = 32;
    }
  }
}

defvar WideSums = [8, 4, 8, 4];
defvar HalfFactors = [8, 8, 4, 2];

foreach i = !range(6) in {
  defvar type = ["f16", "bf16", "fp8_fp8", "fp8_bf8", "bf8_fp8", "bf8_bf8"][i];
  defm wmma_f32_ # type : ProductNode<"wmma.f32.16x16x16." # !subst("_", ".", type), Factors>;
  defm V_WMMA_F32_16X16X16_ # !toupper(type) : Wmma<!add(i, !if(!lt(i, 2), 64, 68)), !if(!lt(i, 2), HalfFactors, [0, 0, 2, 1]),
                                                    WideSums, (ins), (!cast<SDNode>("wmma_f32_" # type) $a, $b, $c)>;
}

// On gfx11 a sum of 16 bits has a word to itself, and `high` says which half. The other half stays as it is.
foreach i = !range(2) in {
  defvar type = ["f16", "bf16"][i];
  defvar name = "wmma." # type # ".16x16x16." # type;
  defvar id = "V_WMMA_" # !toupper(type) # "_16X16X16_" # !toupper(type);
  defm wmma_ # type : ProductNode<name, !con(Factors, (ins i1:$high))>;
  defvar node = !cast<SDNode>("wmma_" # type);
  def : Intrinsic<"llvm.amdgcn." # name # ".tied", node>;
  defm id # "" : Wmma<!add(66, i), [8, 8, 0, 0], WideSums, (ins Imm32:$high), (node $a, $b, $c, imm:$upper),
                      (modifiers (and $upper, 1):$high)>;
  defm id # "" : Wmma<!add(66, i), [0, 0, 4, 2], [0, 0, 4, 2], (ins), (node $a, $b, $c, 0)>;
}

multiclass IntegerWmma<string shape, int number, list<int> factors> {
  defvar id = !tolower(!substr(NAME, 2));
  def id : NodeWith<(outs RegisterT), (ins i1:$a_signed, RegisterU:$a, i1:$b_signed, RegisterU:$b, RegisterT:$c, i1:$saturates),
                    [Convergent, Divergent, InWords]>, IsPrimitive<id>;
  def : Intrinsic<"llvm.amdgcn.wmma.i32." # shape, !cast<SDNode>(id)>;
  defm NAME : Wmma<number, factors, WideSums, (ins Imm32:$signs, Imm32:$clamp),
                   (!cast<SDNode>(id) imm:$a_signed, $a, imm:$b_signed, $b, $c, imm:$saturates),
                   (modifiers (or (and $a_signed, 1), (and $b_signed, 2)):$signs, (and $saturates, 1):$clamp)>;
}
defm V_WMMA_I32_16X16X16_IU8 : IntegerWmma<"16x16x16.iu8", 68, [4, 4, 2, 1]>;
defm V_WMMA_I32_16X16X16_IU4 : IntegerWmma<"16x16x16.iu4", 69, [2, 2, 1, 1]>;
defm V_WMMA_I32_16X16X32_IU4 : IntegerWmma<"16x16x32.iu4", 74, [0, 0, 2, 1]>;

//===--- MFMA ---===//

class MfmaLayout<string last> : Layout<64, " $d, $a, $b, $c< cbsz:$cbsz>< abid:$abid>" # last,
    ProductFields # [(Unsigned $cbsz, 8, 3), (Unsigned $abid, 11, 4), (Unsigned $blgp, 61, 3)]>;
def MfmaBroadcasting : MfmaLayout<"< blgp:$blgp>">;
def MfmaNegating : MfmaLayout<"< neg:[${blgp#0},${blgp#1},${blgp#2}]>">;

// `name` ends that of the intrinsic. It takes `passes` times four cycles.
multiclass Mfma<string name, int number, int factor, int sum, int passes, list<Trait> traits = [],
                list<Predicate> predicates = [HasMai], Layout layout = MfmaBroadcasting> {
  defvar id = !tolower(!substr(NAME, 2));
  def id : NodeWith<(outs RegisterT), !con(Factors, (ins i32:$cbsz, i32:$abid, i32:$blgp)), [Convergent, Divergent, InWords]>,
           IsPrimitive<id>;
  def : Intrinsic<"llvm.amdgcn.mfma." # name, !cast<SDNode>(id)>;
  def NAME : Product<factor, sum, (ins Imm32:$cbsz, Imm32:$abid, Imm32:$blgp),
                     (!cast<SDNode>(id) $a, $b, $c, $cbsz, $abid, $blgp)> {
    let Forms = [(form layout, !tolower(NAME), number, GFX9)];
    let Predicates = [GFX9] # predicates;
    let Traits = [VectorAlu, Matrix, !cast<Trait>("Passes" # passes)] # traits;
    let Latency = !mul(4, passes);
  }
}

defm V_MFMA_F32_32X32X1_2B_F32 : Mfma<"f32.32x32x1f32", 64, 1, 32, 16, [SingleMatrix]>;
defm V_MFMA_F32_16X16X1_4B_F32 : Mfma<"f32.16x16x1f32", 65, 1, 16, 8, [SingleMatrix]>;
defm V_MFMA_F32_4X4X1_16B_F32 : Mfma<"f32.4x4x1f32", 66, 1, 4, 2, [SingleMatrix]>;
defm V_MFMA_F32_32X32X2_F32 : Mfma<"f32.32x32x2f32", 68, 1, 16, 16, [SingleMatrix]>;
defm V_MFMA_F32_16X16X4_F32 : Mfma<"f32.16x16x4f32", 69, 1, 4, 8, [SingleMatrix]>;

defm V_MFMA_F32_32X32X4_2B_F16 : Mfma<"f32.32x32x4f16", 72, 2, 32, 16>;
defm V_MFMA_F32_16X16X4_4B_F16 : Mfma<"f32.16x16x4f16", 73, 2, 16, 8>;
defm V_MFMA_F32_4X4X4_16B_F16 : Mfma<"f32.4x4x4f16", 74, 2, 4, 2>;
defm V_MFMA_F32_32X32X8_F16 : Mfma<"f32.32x32x8f16", 76, 2, 16, 8>;
defm V_MFMA_F32_16X16X16_F16 : Mfma<"f32.16x16x16f16", 77, 2, 4, 4>;

defm V_MFMA_F32_32X32X4_2B_BF16 : Mfma<"f32.32x32x4bf16.1k", 93, 2, 32, 16>;
defm V_MFMA_F32_16X16X4_4B_BF16 : Mfma<"f32.16x16x4bf16.1k", 94, 2, 16, 8>;
defm V_MFMA_F32_4X4X4_16B_BF16 : Mfma<"f32.4x4x4bf16.1k", 95, 2, 4, 2>;
defm V_MFMA_F32_32X32X8_BF16 : Mfma<"f32.32x32x8bf16.1k", 96, 2, 16, 8>;
defm V_MFMA_F32_16X16X16_BF16 : Mfma<"f32.16x16x16bf16.1k", 97, 2, 4, 4>;

defm V_MFMA_I32_32X32X4_2B_I8 : Mfma<"i32.32x32x4i8", 80, 1, 32, 16>;
defm V_MFMA_I32_16X16X4_4B_I8 : Mfma<"i32.16x16x4i8", 81, 1, 16, 8>;
defm V_MFMA_I32_4X4X4_16B_I8 : Mfma<"i32.4x4x4i8", 82, 1, 4, 2>;
defm V_MFMA_I32_32X32X16_I8 : Mfma<"i32.32x32x16.i8", 86, 2, 16, 8>;
defm V_MFMA_I32_16X16X32_I8 : Mfma<"i32.16x16x32.i8", 87, 2, 4, 4>;

defm V_MFMA_F32_16X16X8_XF32 : Mfma<"f32.16x16x8.xf32", 62, 2, 4, 4, [], [HasXf32]>;
defm V_MFMA_F32_32X32X4_XF32 : Mfma<"f32.32x32x4.xf32", 63, 2, 16, 8, [], [HasXf32]>;

defm V_MFMA_F32_16X16X32_F16 : Mfma<"f32.16x16x32.f16", 84, 4, 4, 4, [], [HasGfx950]>;
defm V_MFMA_F32_32X32X16_F16 : Mfma<"f32.32x32x16.f16", 85, 4, 16, 8, [], [HasGfx950]>;
defm V_MFMA_F32_16X16X32_BF16 : Mfma<"f32.16x16x32.bf16", 53, 4, 4, 4, [], [HasGfx950]>;
defm V_MFMA_F32_32X32X16_BF16 : Mfma<"f32.32x32x16.bf16", 55, 4, 16, 8, [], [HasGfx950]>;
defm V_MFMA_I32_16X16X64_I8 : Mfma<"i32.16x16x64.i8", 54, 4, 4, 4, [], [HasGfx950]>;
defm V_MFMA_I32_32X32X32_I8 : Mfma<"i32.32x32x32.i8", 56, 4, 16, 8, [], [HasGfx950]>;

defm V_MFMA_F64_16X16X4_F64 : Mfma<"f64.16x16x4f64", 110, 2, 8, 8, [DoublePrecision], layout = MfmaNegating>;
defm V_MFMA_F64_4X4X4_4B_F64 : Mfma<"f64.4x4x4f64", 111, 2, 2, 4, [DoublePrecision], layout = MfmaNegating>;

foreach i = !range(4) in {
  defvar types = ["bf8.bf8", "bf8.fp8", "fp8.bf8", "fp8.fp8"][i];
  defvar suffix = !toupper(!subst(".", "_", types));
  defm V_MFMA_F32_16X16X32_ # suffix : Mfma<"f32.16x16x32." # types, !add(112, i), 2, 4, 4, [], [HasFp8]>;
  defm V_MFMA_F32_32X32X16_ # suffix : Mfma<"f32.32x32x16." # types, !add(116, i), 2, 16, 8, [], [HasFp8]>;
}
