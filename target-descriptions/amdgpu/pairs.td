// VOPD: two vector operations in one instruction, for wave32.

class DualCode<int number, string text, list<Predicate> predicates = []> {
  dag Case = !con((numbers number, number, number, text), !dag(numbers, predicates, ?));
}
class DualCodes<list<DualCode> codes> : Coding<!foreach(one, codes, one.Case)>;

// The operations, by how they take their sources. Those from 16 on fit only the field of the second half.
def DualAccumulate : DualCodes<[DualCode<0, "fmac_f32">]>;
def DualAddLiteral : DualCodes<[DualCode<1, "fmaak_f32">]>;
def DualMultiplyLiteral : DualCodes<[DualCode<2, "fmamk_f32">]>;
def DualMove : DualCodes<[DualCode<8, "mov_b32">]>;
def DualSelect : DualCodes<[DualCode<9, "cndmask_b32">]>;
def DualBinary : DualCodes<[
  DualCode<3, "mul_f32">, DualCode<4, "add_f32">, DualCode<5, "sub_f32">, DualCode<6, "subrev_f32">,
  DualCode<7, "mul_dx9_zero_f32">, DualCode<10, "max_f32", [GFX11]>, DualCode<11, "min_f32", [GFX11]>,
  DualCode<10, "max_num_f32", [GFX12]>, DualCode<11, "min_num_f32", [GFX12]>, DualCode<16, "add_nc_u32">,
  DualCode<17, "lshlrev_b32">, DualCode<18, "and_b32">]>;
defvar DualShapes = [DualMove, DualBinary, DualSelect, DualAccumulate, DualAddLiteral, DualMultiplyLiteral];

// The fields and the text of the half whose operands start with `h`, and whose sources are at the position `at`.
class DualHalf<Coding shape, string h, int at> {
  defvar vector = (VectorRegister !add(at, 9), 8);
  defvar b = !con(!dag(VectorRegister, ?, [h # "b"]), vector);
  list<dag> Fields = [!con(!dag(ShortSource, ?, [h # "a"]), (ShortSource at, 9))] # !cond(
      !eq(shape, DualMove): []<dag>,
      !eq(shape, DualBinary): [b],
      !eq(shape, DualSelect): [b, !dag(OnlyVcc, ?, [h # "c"])],
      !eq(shape, DualAccumulate): [b, !dag(same, ?, [h # "c", h # "d"])],
      !eq(shape, DualAddLiteral): [b, !dag(OnlyLiteral, ?, [h # "c"])],
      true: [!dag(OnlyLiteral, ?, [h # "b"]), !con(!dag(VectorRegister, ?, [h # "c"]), vector)]);
  string Text = !subst("@", h, "$@op $@d, $@a" # !cond(
      !eq(shape, DualMove): "",
      !or(!eq(shape, DualAddLiteral), !eq(shape, DualMultiplyLiteral)): ", $@b, $@c",
      true: ", $@b"));
}

// The low bit of the second result's register is the opposite of the first's.
class DualLayout<Coding x, Coding y>
    : Layout<64, !strconcat(DualHalf<x, "x", 0>.Text, " :: v_dual_", DualHalf<y, "y", 32>.Text),
             [(set 26, 6, 0x32), (x $xop, 22, 4), (y $yop, 17, 5), (VectorRegister $xd, 56, 8),
              (VectorRegister $yd, ?, 1, 49, 7), (limit 2)] # DualHalf<x, "x", 0>.Fields # DualHalf<y, "y", 32>.Fields>;

// A source that an operation lacks is 0.
def V_DUAL : Instruction<(outs VgprB32:$xd, VgprB32:$yd),
                         (ins Imm32:$xop, Imm32:$yop, SrcB32:$xa, SrcB32:$ya, SrcB32:$xb, SrcB32:$yb, SrcB32:$xc, SrcB32:$yc),
                         "", []> {
  let Forms = !listflatten(!foreach(x, DualShapes, !foreach(y, DualShapes,
                                                            (form DualLayout<x, y>, "v_dual_", 0, SinceGFX11, Wave32))));
  let Opaque = "Each half means what the instruction does that it was made of.";
  let Predicates = [RDNA, Wave32];
  let Runs = InEachLane;
  let Traits = [VectorAlu];
  let Latency = 5;
}

// The two registers of the results, and of each source in turn, must differ in these bits.
def DualIssue : Pairing<V_DUAL, [1, 3, 3, 1], EXEC>;

multiclass PairsEitherWay<Instruction instruction, int operation, int swapped = operation> {
  def : Pairable<instruction, operation>;
  def : Pairable<instruction, swapped, true>;
}

def : Pairable<V_MOV_B32, 8>;
def : Pairable<V_CNDMASK_B32, 9>;
def : Pairable<V_LSHLREV_B32, 17>;
defm : PairsEitherWay<V_FMA_F32, 0>;
defm : PairsEitherWay<V_FMA_F32, 1>;
defm : PairsEitherWay<V_FMA_F32, 2>;
defm : PairsEitherWay<V_MUL_F32, 3>;
defm : PairsEitherWay<V_ADD_F32, 4>;
defm : PairsEitherWay<V_SUB_F32, 5, 6>;
defm : PairsEitherWay<V_MUL_DX9_ZERO_F32, 7>;
defm : PairsEitherWay<V_MAX_F32, 10>;
defm : PairsEitherWay<V_MIN_F32, 11>;
defm : PairsEitherWay<V_ADD_NC_U32, 16>;
defm : PairsEitherWay<V_AND_B32, 18>;
