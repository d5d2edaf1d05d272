// The integer instructions of the scalar unit.

class ScalarInt<list<int> opcodes, dag meaning> : SOP2<opcodes, [SgprInt], [SgprInt, SgprInt], [meaning]>;
class ScalarI32<list<int> opcodes, dag meaning> : SOP2<opcodes, [SgprI32], [SgprI32, SgprI32], [meaning]>;

//===--- Sums and products ---===//

def S_ADD_I32 : ScalarInt<[0x02, 0x02, 0x02], (add $a, $b)>, OnGfx12<"s_add_co_i32">, SetsScc;
def S_SUB_I32 : ScalarInt<[0x03, 0x03, 0x03], (sub $a, $b)>, OnGfx12<"s_sub_co_i32">, SetsScc;
def S_MUL_I32 : ScalarInt<[0x24, 0x2c, 0x2c], (mul $a, $b)>;
def S_MUL_HI_U32 : ScalarI32<[0x2c, 0x2d, 0x2d], (mulhu $a, $b)>;
def S_MUL_HI_I32 : ScalarI32<[0x2d, 0x2e, 0x2e], (mulhs $a, $b)>;
foreach count = [1, 2, 3, 4] in
  def S_LSHL # count # _ADD_U32 : ScalarInt<!foreach(first, [0x2e, 0x0e, 0x0e], !add(first, count, -1)),
                                            (add (shl:$n $a, count), $b)>, SetsScc, Provided<[NIsUsedOnce]>;

defvar CarriedIn = (i32 (select $c, 1, 0));
defvar SumWithCarry = [(add (add $a, $b), CarriedIn),
                       (or (second (uaddo $a, $b)), (second (uaddo (add $a, $b), CarriedIn)))];
defvar DifferenceWithBorrow = [(sub (sub $a, $b), CarriedIn),
                               (or (second (usubo $a, $b)), (second (usubo (sub $a, $b), CarriedIn)))];
let Selectable = false in {
  def S_ADD_U32 : SOP2<[0x00, 0x00, 0x00], [SgprI32, InScc], [SgprI32, SgprI32], [(uaddo $a, $b)]>,
      OnGfx12<"s_add_co_u32">;
  def S_SUB_U32 : SOP2<[0x01, 0x01, 0x01], [SgprI32, InScc], [SgprI32, SgprI32], [(usubo $a, $b)]>,
      OnGfx12<"s_sub_co_u32">;
  def S_ADDC_U32 : SOP2<[0x04, 0x04, 0x04], [SgprI32, InScc], [SgprI32, SgprI32, InScc], SumWithCarry>,
      OnGfx12<"s_add_co_ci_u32">;
  def S_SUBB_U32 : SOP2<[0x05, 0x05, 0x05], [SgprI32, InScc], [SgprI32, SgprI32, InScc], DifferenceWithBorrow>,
                   OnGfx12<"s_sub_co_ci_u32">;
}

let Selectable = false in {
  def S_CSELECT_B32 : SOP2<[0x0a, 0x30, 0x30], [SgprWord], [SgprWord, SgprWord, InScc], [(select $c, $a, $b)]>;
  def S_CSELECT_B64 : SOP2<[0x0b, 0x31, 0x31], [SgprB64], [SgprB64, SgprB64, InScc], [(select $c, $a, $b)]>;
}

class ScalarOverflow<SDNode node, Instruction instruction> : Pat<(node i32:$a, $b), (instruction $a, $b)> {
  let Results = [(instruction $a, $b), (S_CSELECT_MASK -1, 0, (second (instruction $a, $b)))];
}
def scalar_uaddo : ScalarOverflow<uaddo, S_ADD_U32>;
def scalar_usubo : ScalarOverflow<usubo, S_SUB_U32>;

def S_ADD_NC_U64 : SOP2<[-1, -1, 0x53], [SgprI64], [SgprI64, SgprI64], [(add $a, $b)]>;
def S_SUB_NC_U64 : SOP2<[-1, -1, 0x54], [SgprI64], [SgprI64, SgprI64], [(sub $a, $b)]>;
def S_MUL_U64 : SOP2<[-1, -1, 0x55], [SgprI64], [SgprI64, SgprI64], [(mul $a, $b)]>;

def S_MIN_I32 : ScalarI32<[0x06, 0x12, 0x12], (smin $a, $b)>, SetsScc;
def S_MIN_U32 : ScalarI32<[0x07, 0x13, 0x13], (umin $a, $b)>, SetsScc;
def S_MAX_I32 : ScalarI32<[0x08, 0x14, 0x14], (smax $a, $b)>, SetsScc;
def S_MAX_U32 : ScalarI32<[0x09, 0x15, 0x15], (umax $a, $b)>, SetsScc;
def S_ABS_I32 : SOP1<[0x30, 0x15, 0x15], [SgprI32], [SgprI32], [(abs $a)]>, SetsScc;
def scalar_uaddsat : Pat<(uaddsat i32:$a, $b), (S_CSELECT_B32 -1, (S_ADD_U32 $a, $b), (second (S_ADD_U32 $a, $b)))>;
def scalar_usubsat : Pat<(usubsat i32:$a, $b), (S_CSELECT_B32 0, (S_SUB_U32 $a, $b), (second (S_SUB_U32 $a, $b)))>;

//===--- Logic and shifts ---===//

def S_AND_B32 : ScalarInt<[0x0c, 0x16, 0x16], (and $a, $b)>, SetsScc;
def S_OR_B32 : ScalarInt<[0x0e, 0x18, 0x18], (or $a, $b)>, SetsScc;
def S_XOR_B32 : ScalarInt<[0x10, 0x1a, 0x1a], (xor $a, $b)>, SetsScc;
def S_NOT_B32 : SOP1<[0x04, 0x1e, 0x1e], [SgprInt], [SgprInt], [(xor $a, -1)]>, SetsScc;
def S_AND_NOT1_B32 : ScalarInt<[0x12, 0x22, 0x22], (and $a, (xor $b, -1))>, OnGfx9<"s_andn2_b32">, SetsScc;
def S_OR_NOT1_B32 : ScalarInt<[0x14, 0x24, 0x24], (or $a, (xor $b, -1))>, OnGfx9<"s_orn2_b32">, SetsScc;
def S_XNOR_B32 : ScalarInt<[0x1a, 0x20, 0x20], (xor (xor:$n $a, $b), -1)>, SetsScc, Provided<[NIsUsedOnce]>;

def S_LSHL_B32 : SOP2<[0x1c, 0x08, 0x08], [SgprInt], [SgprInt, SgprCount], [(shl $a, $b)]>, SetsScc;
def S_LSHR_B32 : SOP2<[0x1e, 0x0a, 0x0a], [SgprI32], [SgprI32, SgprCount], [(srl $a, $b)]>, SetsScc;
def S_ASHR_I32 : SOP2<[0x20, 0x0c, 0x0c], [SgprI32], [SgprI32, SgprCount], [(sra $a, $b)]>, SetsScc;
class ScalarWideShift<list<int> opcodes, SDNode node>
    : SOP2<opcodes, [SgprI64], [SgprI64, SgprI32], [(node $a, (zext (and $b, 63)))]>, SetsScc;
def S_LSHL_B64 : ScalarWideShift<[0x1d, 0x09, 0x09], shl>;
def S_LSHR_B64 : ScalarWideShift<[0x1f, 0x0b, 0x0b], srl>;
def S_ASHR_I64 : ScalarWideShift<[0x21, 0x0d, 0x0d], sra>;

//===--- Fields and counts ---===//

// `b` has the position in its low half and the width in its high half. The meaning holds for a width below 32.
def S_BFE_U32 : SOP2<[0x25, 0x26, 0x26], [SgprInt], [SgprInt, SgprI32], [(BFE_U32 $a, $b, (srl $b, 16))]>, SetsScc,
    ByRuleOnly;
def S_BFE_I32 : SOP2<[0x26, 0x27, 0x27], [SgprInt], [SgprInt, SgprI32], [(BFE_I32 $a, $b, (srl $b, 16))]>, SetsScc,
    ByRuleOnly;
def S_BFM_B32 : ScalarI32<[0x22, 0x2a, 0x2a], (BFM $a, $b)>;
def S_SEXT_I32_I8 : SOP1<[0x16, 0x0e, 0x0e], [SgprInt], [SgprInt], [(sext_inreg $a, 8)]>;
def S_SEXT_I32_I16 : SOP1<[0x17, 0x0f, 0x0f], [SgprI32], [SgprI16], [(sext $a)]>;

class ScalarCount<list<int> opcodes, SDNode node> : SOP1<opcodes, [SgprI32], [SgprI32], [(node $a)]>;
def S_BREV_B32 : ScalarCount<[0x08, 0x04, 0x04], bitreverse>;
def S_BCNT1_I32_B32 : ScalarCount<[0x0c, 0x18, 0x18], ctpop>, SetsScc;
def S_CLZ_I32_U32 : ScalarCount<[0x12, 0x0a, 0x0a], FFBH_U32>, OnGfx9<"s_flbit_i32_b32">;
def S_CLS_I32 : ScalarCount<[0x14, 0x0c, 0x0c], FFBH_I32>, OnGfx9<"s_flbit_i32">;
def S_CTZ_I32_B32 : ScalarCount<[0x10, 0x08, 0x08], FFBL_B32>, OnGfx9<"s_ff1_i32_b32">;

class ScalarPack<list<int> opcodes, int a_start, int b_start>
    : SOP2<opcodes, [SgprB32], [SgprWord, SgprWord], [(amd_pack $a, $b, a_start, b_start)]>;
def S_PACK_LL_B32_B16 : ScalarPack<[0x32, 0x32, 0x32], 0, 0>;
def S_PACK_LH_B32_B16 : ScalarPack<[0x33, 0x33, 0x33], 0, 16>;
def S_PACK_HL_B32_B16 : ScalarPack<[-1, 0x35, 0x35], 16, 0>;
def S_PACK_HH_B32_B16 : ScalarPack<[0x34, 0x34, 0x34], 16, 16>;
