// The integer instructions of the vector unit.

class VectorInt<list<int> opcodes, dag meaning> : VOP2<opcodes, [VgprInt], [SrcInt, SrcInt], [meaning]>;
class VectorI32<list<int> opcodes, dag meaning> : VOP2<opcodes, [VgprI32], [SrcI32, SrcI32], [meaning]>;
class VectorI16<list<int> opcodes, dag meaning> : VOP2Or3<opcodes, [VgprI16], [SrcI16, SrcI16], [meaning]>;
class LongI32<list<int> opcodes, dag meaning> : VOP3<opcodes, [VgprI32], [SrcI32, SrcI32], [meaning]>;
class OfThreeWords<list<int> opcodes, dag meaning> : VOP3<opcodes, [VgprI32], [SrcI32, SrcI32, SrcI32], [meaning]>;
class OnPackedI16<list<int> opcodes, dag meaning> : VOP3P<opcodes, [VgprV2I16], [PackedI16, PackedI16], [meaning]>;

// Folding the node `n` saves an instruction. On gfx9 two scalar operands would cost a copy.
defvar NIsWorthFolding = [NIsUsedOnce, (any_of (per_lane $n), RDNA)];
class TwoInOne<list<int> opcodes, dag meaning>
    : VOP3<opcodes, [VgprInt], [SrcInt, SrcInt, SrcInt], [meaning]>, Provided<NIsWorthFolding>;

//===--- Products ---===//

class Product24<list<int> opcodes, SDNode node, Operand result, OperandMatcher factor>
    : VOP2<opcodes, [result], [factor, factor], [(node $a, $b)]>, Commutes;
def V_MUL_U32_U24 : Product24<[0x08, 0x0b, 0x0b], mul, VgprInt, Unsigned24>;
def V_MUL_I32_I24 : Product24<[0x06, 0x09, 0x09], mul, VgprI32, Signed24>;
def V_MUL_HI_U32_U24 : Product24<[0x09, 0x0c, 0x0c], mulhu, VgprI32, Unsigned24>;
def V_MUL_HI_I32_I24 : Product24<[0x07, 0x0a, 0x0a], mulhs, VgprI32, Signed24>;
let Cost = 1 in {
  def V_MUL_LO_U32 : VOP3<[0x285, 0x32c, 0x32c], [VgprInt], [SrcInt, SrcInt], [(mul $a, $b)]>, QuarterRate;
  def V_MUL_HI_U32 : LongI32<[0x286, 0x32d, 0x32d], (mulhu $a, $b)>, QuarterRate;
  def V_MUL_HI_I32 : LongI32<[0x287, 0x32e, 0x32e], (mulhs $a, $b)>, QuarterRate;
}
let Guards = NIsWorthFolding in {
  def V_MAD_U32_U24 : VOP3<[0x1c3, 0x20b, 0x20b], [VgprInt], [Unsigned24, Unsigned24, SrcInt],
                           [(add (mul:$n $a, $b), $c)]>;
  def V_MAD_I32_I24 : VOP3<[0x1c2, 0x20a, 0x20a], [VgprI32], [Signed24, Signed24, SrcI32], [(add (mul:$n $a, $b), $c)]>;
}

// gfx11 may write the low word before it has read all the operands.
class WideProduct<list<int> opcodes, SDNode node>
    : VOP3<opcodes, [EarlyVgprI64, LaneMask], [SrcI32, SrcI32, SrcI64], [(node $a, $b, $c)]>, QuarterRate;
def V_MAD_U64_U32 : WideProduct<[0x1e8, 0x2fe, 0x2fe], MAD_U64_U32>, OnGfx12<"v_mad_co_u64_u32">;
def V_MAD_I64_I32 : WideProduct<[0x1e9, 0x2ff, 0x2ff], MAD_I64_I32>, OnGfx12<"v_mad_co_i64_i32">;

def word_multiply_add : Pat<(add (mul:$n i32:$a, $b), $c),
                            (subregister (V_MAD_U64_U32 $a, $b, (register_tuple $c, (undef))), 0),
                            [NIsUsedOnce, (per_lane $n)]>;

def V_PK_MUL_LO_U16 : OnPackedI16<[0x01, 0x01, 0x01], (mul $a, $b)>;
def V_PK_MAD_U16 : VOP3P<[0x09, 0x09, 0x09], [VgprV2I16], [PackedI16, PackedI16, PackedI16],
                         [(add (mul:$n $a, $b), $c)]>,
                   Provided<NIsWorthFolding>;

//===--- Sums ---===//

def V_ADD_NC_U32 : VectorInt<[0x34, 0x25, 0x25], (add $a, $b)>, OnGfx9<"v_add_u32">, Commutes;
def V_SUB_NC_U32 : VectorInt<[0x35, 0x26, 0x26], (sub $a, $b)>, OnGfx9<"v_sub_u32">,
                   Reversed<[0x36, 0x27, 0x27], ["v_subrev_u32", "v_subrev_nc_u32", "v_subrev_nc_u32"]>;
def V_ADD3_U32 : TwoInOne<[0x1ff, 0x255, 0x255], (add (add:$n $a, $b), $c)>;
def V_LSHL_ADD_U32 : TwoInOne<[0x1fd, 0x246, 0x246], (add (shl:$n $a, $b), $c)>;
def V_ADD_LSHL_U32 : TwoInOne<[0x1fe, 0x247, 0x247], (shl (add:$n $a, $b), $c)>;
def V_XAD_U32 : TwoInOne<[0x1f3, 0x245, 0x245], (add (xor:$n $a, $b), $c)>;
// The meaning holds for a count of at most 4.
def V_LSHL_ADD_U64 : VOP3<[0x208, -1, -1], [VgprI64], [SrcI64, SrcI32, SrcI64], [(add (shl $a, (zext $b)), $c)]>,
    ByRuleOnly;

def V_ADD_CO_U32 : VOP2Or3<[0x119, 0x300, 0x300], [VgprI32, LaneMask], [SrcI32, SrcI32], [(uaddo $a, $b)]>, Commutes;
def V_SUB_CO_U32 : VOP2Or3<[0x11a, 0x301, 0x301], [VgprI32, LaneMask], [SrcI32, SrcI32], [(usubo $a, $b)]>,
                   Reversed<[0x11b, 0x302, 0x302], !listsplat("v_subrev_co_u32", 3)>;
def V_ADD_CO_CI_U32 : VOP2<[0x1c, 0x20, 0x20], [VgprI32, LaneMask], [SrcI32, SrcI32, LaneMask], SumWithCarry>,
                      OnGfx9<"v_addc_co_u32">, Commutes, ByRuleOnly;
def V_SUB_CO_CI_U32 : VOP2<[0x1d, 0x21, 0x21], [VgprI32, LaneMask], [SrcI32, SrcI32, LaneMask], DifferenceWithBorrow>,
                      OnGfx9<"v_subb_co_u32">, ByRuleOnly,
                      Reversed<[0x1e, 0x22, 0x22],
                               ["v_subbrev_co_u32", "v_subrev_co_ci_u32", "v_subrev_co_ci_u32"]>;
def add_condition : Pat<(add i32:$a, (select:$n $c, 1, 0)), (V_ADD_CO_CI_U32 0, $a, $c), [NIsUsedOnce, (per_lane $n)]>;
def subtract_condition : Pat<(add i32:$a, (select:$n $c, -1, 0)), (V_SUB_CO_CI_U32 $a, 0, $c),
                             [NIsUsedOnce, (per_lane $n)]>;

def V_PK_ADD_U16 : OnPackedI16<[0x0a, 0x0a, 0x0a], (add $a, $b)>;
def V_PK_SUB_U16 : OnPackedI16<[0x0b, 0x0b, 0x0b], (sub $a, $b)>;

def V_ADD_NC_U32_CLAMP : VectorI32<[0x34, 0x25, 0x25], (uaddsat $a, $b)>, Named<"v_add_nc_u32">, OnGfx9<"v_add_u32">,
    Clamped;
def V_SUB_NC_U32_CLAMP : VectorI32<[0x35, 0x26, 0x26], (usubsat $a, $b)>, Named<"v_sub_nc_u32">, OnGfx9<"v_sub_u32">,
    Clamped;
def V_ADD_NC_I32 : LongI32<[0x29c, 0x326, 0x326], (saddsat $a, $b)>, OnGfx9<"v_add_i32">, Clamped;
def V_SUB_NC_I32 : LongI32<[0x29d, 0x325, 0x325], (ssubsat $a, $b)>, OnGfx9<"v_sub_i32">, Clamped;
def V_ADD_NC_U16 : VectorI16<[0x126, 0x303, 0x303], (uaddsat $a, $b)>, OnGfx9<"v_add_u16">, Clamped;
def V_SUB_NC_U16 : VectorI16<[0x127, 0x304, 0x304], (usubsat $a, $b)>, OnGfx9<"v_sub_u16">, Clamped;
def V_ADD_NC_I16 : VectorI16<[0x29e, 0x30d, 0x30d], (saddsat $a, $b)>, OnGfx9<"v_add_i16">, Clamped;
def V_SUB_NC_I16 : VectorI16<[0x29f, 0x30e, 0x30e], (ssubsat $a, $b)>, OnGfx9<"v_sub_i16">, Clamped;
def V_PK_ADD_U16_CLAMP : OnPackedI16<[0x0a, 0x0a, 0x0a], (uaddsat $a, $b)>, Named<"v_pk_add_u16">, Clamped;
def V_PK_SUB_U16_CLAMP : OnPackedI16<[0x0b, 0x0b, 0x0b], (usubsat $a, $b)>, Named<"v_pk_sub_u16">, Clamped;
def V_PK_ADD_I16 : OnPackedI16<[0x02, 0x02, 0x02], (saddsat $a, $b)>, Clamped;
def V_PK_SUB_I16 : OnPackedI16<[0x03, 0x03, 0x03], (ssubsat $a, $b)>, Clamped;

//===--- Least and greatest ---===//

def V_MIN_I32 : VectorI32<[0x0c, 0x11, 0x11], (smin $a, $b)>, Commutes;
def V_MAX_I32 : VectorI32<[0x0d, 0x12, 0x12], (smax $a, $b)>, Commutes;
def V_MIN_U32 : VectorI32<[0x0e, 0x13, 0x13], (umin $a, $b)>, Commutes;
def V_MAX_U32 : VectorI32<[0x0f, 0x14, 0x14], (umax $a, $b)>, Commutes;
def V_MIN_I16 : VectorI16<[0x132, 0x30c, 0x30c], (smin $a, $b)>, Commutes;
def V_MAX_I16 : VectorI16<[0x130, 0x30a, 0x30a], (smax $a, $b)>, Commutes;
def V_MIN_U16 : VectorI16<[0x131, 0x30b, 0x30b], (umin $a, $b)>, Commutes;
def V_MAX_U16 : VectorI16<[0x12f, 0x309, 0x309], (umax $a, $b)>, Commutes;
def V_PK_MIN_I16 : OnPackedI16<[0x08, 0x08, 0x08], (smin $a, $b)>;
def V_PK_MAX_I16 : OnPackedI16<[0x07, 0x07, 0x07], (smax $a, $b)>;
def V_PK_MIN_U16 : OnPackedI16<[0x0d, 0x0d, 0x0d], (umin $a, $b)>;
def V_PK_MAX_U16 : OnPackedI16<[0x0c, 0x0c, 0x0c], (umax $a, $b)>;

class Extreme3<list<int> opcodes, SDNode inner, SDNode outer>
    : OfThreeWords<opcodes, (outer (inner:$n $a, $b), $c)>, Provided<NIsWorthFolding>;
def V_MIN3_I32 : Extreme3<[0x1d1, 0x21a, 0x21a], smin, smin>;
def V_MAX3_I32 : Extreme3<[0x1d4, 0x21d, 0x21d], smax, smax>;
def V_MIN3_U32 : Extreme3<[0x1d2, 0x21b, 0x21b], umin, umin>;
def V_MAX3_U32 : Extreme3<[0x1d5, 0x21e, 0x21e], umax, umax>;
def V_MINMAX_I32 : Extreme3<[-1, 0x265, 0x265], smin, smax>;
def V_MAXMIN_I32 : Extreme3<[-1, 0x264, 0x264], smax, smin>;
def V_MINMAX_U32 : Extreme3<[-1, 0x263, 0x263], umin, umax>;
def V_MAXMIN_U32 : Extreme3<[-1, 0x262, 0x262], umax, umin>;
def V_MED3_I32 : OfThreeWords<[0x1d7, 0x220, 0x220], (SMED3 $a, $b, $c)>;
def V_MED3_U32 : OfThreeWords<[0x1d8, 0x221, 0x221], (UMED3 $a, $b, $c)>;
def signed_range : Pat<(smin (smax:$n i32:$a, imm:$b), imm:$c), (V_MED3_I32 $a, $b, $c),
                       [NIsUsedOnce, (at_most $b, $c)]>;
def unsigned_range : Pat<(umin (umax:$n i32:$a, imm:$b), imm:$c), (V_MED3_U32 $a, $b, $c),
                         [NIsUsedOnce, (at_most (unsigned $b), (unsigned $c))]>;

def vector_abs : Pat<(abs i32:$a), (V_MAX_I32 $a, (V_SUB_NC_U32 0, $a))>;
foreach type = [i16, v2i16] in def abs_ # type : Expand<(abs type:$a), (smax $a, (sub 0, $a))>;

//===--- Logic and shifts ---===//

def V_AND_B32 : VectorInt<[0x13, 0x1b, 0x1b], (and $a, $b)>, Commutes;
def V_OR_B32 : VectorInt<[0x14, 0x1c, 0x1c], (or $a, $b)>, Commutes;
def V_XOR_B32 : VectorInt<[0x15, 0x1d, 0x1d], (xor $a, $b)>, Commutes;
def V_NOT_B32 : VOP1<[0x2b, 0x37, 0x37], [VgprInt], [SrcInt], [(xor $a, -1)]>;
def V_XNOR_B32 : VectorInt<[0x3d, 0x1e, 0x1e], (xor (xor:$n $a, $b), -1)>, Commutes, Provided<NIsWorthFolding>;
def V_LSHL_OR_B32 : TwoInOne<[0x200, 0x256, 0x256], (or (shl:$n $a, $b), $c)>;
def V_AND_OR_B32 : TwoInOne<[0x201, 0x257, 0x257], (or (and:$n $a, $b), $c)>;
def V_OR3_B32 : TwoInOne<[0x202, 0x258, 0x258], (or (or:$n $a, $b), $c)>;
def V_XOR3_B32 : TwoInOne<[-1, 0x240, 0x240], (xor (xor:$n $a, $b), $c)>;

def V_LSHLREV_B32 : VOP2<[0x12, 0x18, 0x18], [VgprInt], [SrcCount, SrcInt], [(shl $b, $a)]>;
def V_LSHRREV_B32 : VOP2<[0x10, 0x19, 0x19], [VgprI32], [SrcCount, SrcI32], [(srl $b, $a)]>;
def V_ASHRREV_I32 : VOP2<[0x11, 0x1a, 0x1a], [VgprI32], [SrcCount, SrcI32], [(sra $b, $a)]>;
def V_LSHRREV_B16 : VectorI16<[0x12b, 0x339, 0x339], (srl $b, $a)>;
def V_ASHRREV_I16 : VectorI16<[0x12c, 0x33a, 0x33a], (sra $b, $a)>;
def V_PK_LSHLREV_B16 : OnPackedI16<[0x04, 0x04, 0x04], (shl $b, $a)>;
def V_PK_LSHRREV_B16 : OnPackedI16<[0x05, 0x05, 0x05], (srl $b, $a)>;
def V_PK_ASHRREV_I16 : OnPackedI16<[0x06, 0x06, 0x06], (sra $b, $a)>;
class VectorWideShift<list<int> opcodes, SDNode node>
    : VOP2Or3<opcodes, [VgprI64], [SrcI32, SrcI64], [(node $b, (zext (and $a, 63)))]>, OneScalar, QuarterRate;
def V_LSHLREV_B64 : VectorWideShift<[0x28f, 0x33c, 0x11f], shl>;
def V_LSHRREV_B64 : VectorWideShift<[0x290, 0x33d, 0x33d], srl>;
def V_ASHRREV_I64 : VectorWideShift<[0x291, 0x33e, 0x33e], sra>;

//===--- Fields and counts ---===//

class OnFields<list<int> opcodes, SDNode node> : VOP3<opcodes, [VgprInt], [SrcInt, SrcInt, SrcInt],
                                                      [(node $a, $b, $c)]>;
def V_BFE_U32 : OnFields<[0x1c8, 0x210, 0x210], BFE_U32>;
def V_BFE_I32 : OnFields<[0x1c9, 0x211, 0x211], BFE_I32>;
def V_BFI_B32 : VOP3<[0x1ca, 0x212, 0x212], [VgprInt], [SrcInt, SrcInt, SrcInt],
                     [(or (and $a, $b), (and (xor $a, -1), $c))]>;
def V_BFM_B32 : LongI32<[0x293, 0x31d, 0x31d], (BFM $a, $b)>;
// From gfx11 on the count is a 16-bit operand, which not every constant fits.
def SmallCount : Coding<[(registers 0, 512, 0), (numbers 0, 64, 0)]>;
class Aligning<list<int> opcodes, dag meaning> : OfThreeWords<opcodes, meaning> {
  let Forms = [(form VOP3_Layout, Mnemonics, opcodes, Generations, (SmallCount $c))];
}
def V_ALIGNBIT_B32 : Aligning<[0x1ce, 0x216, 0x216], (fshr $a, $b, $c)>;
def V_ALIGNBYTE_B32 : Aligning<[0x1cf, 0x217, 0x217], (amd_alignbyte $a, $b, $c)>;
def V_PERM_B32 : VOP3<[0x1ed, 0x244, 0x244], [VgprWord], [SrcWord, SrcWord, SrcI32], [(PERM $a, $b, $c)]>;

class VectorCount<list<int> opcodes, SDNode node> : VOP1<opcodes, [VgprI32], [SrcI32], [(node $a)]>;
def V_BFREV_B32 : VectorCount<[0x2c, 0x38, 0x38], bitreverse>;
def V_CLZ_I32_U32 : VectorCount<[0x2d, 0x39, 0x39], FFBH_U32>, OnGfx9<"v_ffbh_u32">;
def V_CLS_I32 : VectorCount<[0x2f, 0x3b, 0x3b], FFBH_I32>, OnGfx9<"v_ffbh_i32">;
def V_CTZ_I32_B32 : VectorCount<[0x2e, 0x3a, 0x3a], FFBL_B32>, OnGfx9<"v_ffbl_b32">;
def V_BCNT_U32_B32 : LongI32<[0x28b, 0x31e, 0x31e], (add (ctpop:$n $a), $b)>, Provided<NIsWorthFolding>;
def vector_ctpop : Pat<(ctpop i32:$a), (V_BCNT_U32_B32 $a, 0)>;
