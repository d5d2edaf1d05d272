// Changes of type that keep the bits, 16-bit integers in 32-bit registers, and pairs of 16-bit values.

def same_word : Pat<(FitsWord (bitcast FitsWord:$a)), (subregister $a, 0)>;
def same_pair : Pat<(FillsPair (bitcast FillsPair:$a)), (subregister $a, 0)>;
def low_bits : Pat<(IntOfWord (trunc $a)), (subregister $a, 0)>;

//===--- Extensions ---===//

// A 16-bit value with the arbitrary high half of its register.
defvar RegisterOfA = (i32 (subregister $a, 0));

def zero_extension : Pat<(i32 (zext i16:$a)), (and RegisterOfA, 0xffff)>;
def sign_extension : Pat<(i32 (sext i16:$a)), (V_BFE_I32 $a, 0, 16)>;
def extended_mask : Pat<(i32 (zext (and i16:$a, imm:$c))), (and RegisterOfA, (const UnsignedC))>;
def extended_truncation : Pat<(i32 (sext (i16 (trunc i32:$a)))), (sext_inreg $a, 16)>;
def extension_shifted_out : Pat<(shl (i32 (zext i16:$a)), imm:$c), (shl RegisterOfA, $c), [(at_most 16, $c)]>;
def extension_masked_out : Pat<(and (i32 (zext i16:$a)), imm:$c), (and RegisterOfA, (const (and $c, 0xffff)))>;

// The scalar unit does these in 32 bits. A shift reads too few bits of its count to need that extended.
class InWholeWord<dag pattern, dag result> : Pat<pattern, (subregister (i32 result), 0), [NIsUniform]>;
def scalar_srl_i16 : InWholeWord<(srl:$n i16:$a, $b), (srl (zext $a), (and LowWordB, 31))>;
def scalar_sra_i16 : InWholeWord<(sra:$n i16:$a, $b), (sra (sext $a), (and LowWordB, 31))>;
def scalar_field_i16 : Pat<(srl i16:$a, imm:$b),
                           (S_BFE_U32 $a, (const (or (and $b, 15), (shl (sub 16, (and $b, 15)), 16))))>;
foreach node = [smin, smax, umin, umax] in
  def scalar_ # node # _i16 : InWholeWord<(node:$n i16:$a, $b), (node (sext $a), (sext $b))>;

def mulhu_i16 : Expand<(mulhu i16:$a, $b), (trunc (srl (mul (i32 (zext $a)), (i32 (zext $b))), 16))>;
def mulhs_i16 : Expand<(mulhs i16:$a, $b), (trunc (srl (mul (i32 (sext $a)), (i32 (sext $b))), 16))>;

//===--- Taking pairs apart ---===//

def : Legal<[build_vector, extract_element], HalfPairs>;

defvar HighLaneOfA = (extract_element PairOfHalves:$a, 1);
def low_lane : Pat<(extract_element PairOfHalves:$a, 0), (subregister $a, 0)>;
def high_lane : Pat<HighLaneOfA, (subregister (srl RegisterOfA, 16), 0)>;
def high_lane_extended : Pat<(i32 (zext (i16 HighLaneOfA))), (srl RegisterOfA, 16)>;
def high_lane_sign_extended : Pat<(i32 (sext (i16 HighLaneOfA))), (sra RegisterOfA, 16)>;
def high_lane_in_place : Pat<(shl (i32 (zext (i16 HighLaneOfA))), 16), (and RegisterOfA, 0xffff0000)>;
def high_float_in_place : Pat<(shl (i32 (zext (i16 (bitcast HighLaneOfA)))), 16), (and RegisterOfA, 0xffff0000)>;

//===--- Making pairs ---===//

def pair : Pat<(PairOfHalves (build_vector FitsWord:$a, $b)), (amd_pack $a, $b, 0, 0)>;
def only_low_lane : Pat<(PairOfHalves (build_vector FitsWord:$a, undef:$b)), (subregister $a, 0)>;
def zero_high_lane : Pat<(PairOfHalves (build_vector FitsWord:$a, 0)), (subregister (and RegisterOfA, 0xffff), 0)>;
def zero_low_lane : Pat<(PairOfHalves (build_vector 0, FitsWord:$a)), (subregister (shl RegisterOfA, 16), 0)>;
def joined_halves : Pat<(or (i32 (zext i16:$a)), (shl (zext i16:$b), 16)), (amd_pack $a, $b, 0, 0)>;

// `half` is the 16 bits from bit `start` of `$x`.
multiclass PackReads<dag half, int start> {
  def _low : Pat<(FitsWord (amd_pack half, FitsWord:$b, 0, $other)), (amd_pack $x, $b, start, $other)>;
  def _high : Pat<(FitsWord (amd_pack FitsWord:$a, half, $other, 0)), (amd_pack $a, $x, $other, start)>;
}
defm pack_of_bitcast : PackReads<(bitcast FitsWord:$x), 0>;
defm pack_of_lane : PackReads<(extract_element PairOfHalves:$x, 1), 16>;
defm pack_of_shift : PackReads<(i16 (trunc (srl i32:$x, 16))), 16>;

defvar FirstBytes = (srl (or $a_start, (shl $b_start, 16)), 3);
def vector_pack : Pat<(amd_pack $a, $b, imm:$a_start, imm:$b_start),
                      (V_PERM_B32 $b, $a, (const (add 0x05040100, (mul FirstBytes, 0x101))))>;
