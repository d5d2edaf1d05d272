// Loads and stores. One of several elements reaches selection as an access to an `i64` or a tuple.

def PackedHalves : TypeList<[v2i16, v2f16, v2bf16]>;
def AnyHalf : TypeList<Types16>;

class Moves<int count> {
  dag Guard = (equal (access_bits $m), count);
}
// A word can take fewer bits from memory. A wider register can be a part of what its access says.
class WidthOf<int count> {
  list<dag> Guards = [!if(!le(count, 32), Moves<count>.Guard, (at_most count, (access_bits $m)))];
}

// `old` ends the mnemonic in gfx9, and `old_local` that of the LDS instruction.
multiclass Loads<string old, string old_local, int number, int local_number, Operand kind, SDNode node, int count> {
  defvar name = "load_" # !tolower(NAME);
  foreach segment = [FlatSegment, GlobalSegment, ScratchSegment] in
    def !toupper(segment.Name) # _LOAD_ # NAME
        : SegmentAccess<segment, LoadPolicy, ["load_" # old, name, name], [number, number, number], (outs kind:$d), (ins),
                        (node:$m $p), WidthOf<count>.Guards>;
  def DS_LOAD_ # NAME : LocalAccess<["read_" # old_local, name, name], [local_number, local_number, local_number],
                                    (outs kind:$d), (ins), (node:$m $p), WidthOf<count>.Guards>;
}
defm U8 : Loads<"ubyte", "u8", 16, 58, VgprWord, load, 8>;
defm I8 : Loads<"sbyte", "i8", 17, 57, VgprWord, sextload, 8>;
defm U16 : Loads<"ushort", "u16", 18, 60, VgprWord, load, 16>;
defm I16 : Loads<"sshort", "i16", 19, 59, VgprWord, sextload, 16>;
defm B32 : Loads<"dword", "b32", 20, 54, VgprB32, load, 32>;
defm B64 : Loads<"dwordx2", "b64", 21, 118, VgprB64, load, 64>;
defm B96 : Loads<"dwordx3", "b96", 22, 254, VgprB96, load, 96>;
defm B128 : Loads<"dwordx4", "b128", 23, 255, VgprB128, load, 128>;

// `names` and `numbers` are for gfx9 and for later generations.
multiclass Stores<string old, list<string> local_names, list<int> numbers, list<int> local_numbers, Operand kind, int count,
                  dag stored = (value $v)> {
  defvar name = "store_" # !tolower(NAME);
  defvar meaning = !if(!eq(!getdagop(stored), value), (store:$m $p, $v), (store:$m $p, stored));
  foreach segment = [FlatSegment, GlobalSegment, ScratchSegment] in
    def !toupper(segment.Name) # _STORE_ # NAME
        : SegmentAccess<segment, StorePolicy, ["store_" # old, name, name], numbers[0, 1, 1], (outs), (ins kind:$v),
                        meaning, WidthOf<count>.Guards>;
  def DS_STORE_ # NAME : LocalAccess<["write_" # local_names[0], "store_" # local_names[1], "store_" # local_names[1]],
                                     local_numbers[0, 1, 1], (outs), (ins kind:$v), meaning, WidthOf<count>.Guards>;
}
defm B8 : Stores<"byte", ["b8", "b8"], [24, 24], [30, 30], VgprWord, 8>;
defm B16 : Stores<"short", ["b16", "b16"], [26, 25], [31, 31], VgprWord, 16>;
defm B32 : Stores<"dword", ["b32", "b32"], [28, 26], [13, 13], VgprB32, 32>;
defm B64 : Stores<"dwordx2", ["b64", "b64"], [29, 27], [77, 77], VgprB64, 64>;
defm B96 : Stores<"dwordx3", ["b96", "b96"], [30, 28], [222, 222], VgprB96, 96>;
defm B128 : Stores<"dwordx4", ["b128", "b128"], [31, 29], [223, 223], VgprB128, 128>;
defm D16_HI_B8 : Stores<"byte_d16_hi", ["b8_d16_hi", "b8_d16_hi"], [25, 36], [84, 160], VgprI32, 8, (srl $v, 16)>;
defm D16_HI_B16 : Stores<"short_d16_hi", ["b16_d16_hi", "b16_d16_hi"], [27, 37], [85, 161], VgprI32, 16, (srl $v, 16)>;

//===--- Into one half of a register ---===//

// Such a load waits for the one that fills the other half, which pays only in LDS. With ECC it clears the other half.
class HalfLoad<string name, int number, SDNode node, int count>
    : LocalAccess<["", name, name], [-1, number, number], (outs VgprI32:$d), (ins TiedVgprI32:$old), (node:$m $p, $old),
                  [Moves<count>.Guard]>;
def DS_LOAD_U8_D16 : HalfLoad<"load_u8_d16", 162, LOAD_D16_LO_U8, 8>;
def DS_LOAD_U8_D16_HI : HalfLoad<"load_u8_d16_hi", 163, LOAD_D16_HI_U8, 8>;
def DS_LOAD_I8_D16 : HalfLoad<"load_i8_d16", 164, LOAD_D16_LO_I8, 8>;
def DS_LOAD_I8_D16_HI : HalfLoad<"load_i8_d16_hi", 165, LOAD_D16_HI_I8, 8>;
def DS_LOAD_U16_D16 : HalfLoad<"load_u16_d16", 166, LOAD_D16_LO, 16>;
def DS_LOAD_U16_D16_HI : HalfLoad<"load_u16_d16_hi", 167, LOAD_D16_HI, 16>;

multiclass LoadIntoHalf<dag lane, SDNode low, SDNode high, int count, list<dag> guards = []> {
  defvar all = [InSpace<Local>.Guard, Moves<count>.Guard] # guards;
  let Predicates = [RDNA] in {
    def _low : Pat<(PackedHalves (build_vector lane, (extract_element PackedHalves:$old, 1))),
                   (subregister (low:$m $p, (subregister $old, 0)), 0), all>;
    def _high : Pat<(PackedHalves (build_vector $old, lane)), (subregister (high:$m $p, (subregister $old, 0)), 0), all>;
  }
}
defm half_into_pair : LoadIntoHalf<(load:$m i32:$p), LOAD_D16_LO, LOAD_D16_HI, 16>;
defm bits_into_pair : LoadIntoHalf<(bitcast:$n (AnyHalf (load:$m i32:$p))), LOAD_D16_LO, LOAD_D16_HI, 16, [(one_use $n)]>;
defm byte_into_pair : LoadIntoHalf<(load:$m i32:$p), LOAD_D16_LO_U8, LOAD_D16_HI_U8, 8>;
defm signed_byte_into_pair : LoadIntoHalf<(sext_inreg:$n (load:$m i32:$p), 8), LOAD_D16_LO_I8, LOAD_D16_HI_I8, 8,
                                          [(one_use $n)]>;

//===--- Two places in LDS ---===//

def LocalPairs : AccessPairs<Local, [4, 8], [1, 64], 256>;
def TwoLocalAddresses : LocalLayout<"< offset0:$first>< offset1:$second>", [(Unsigned $first, 0, 8), (Unsigned $second, 8, 8)]>;

class TwoPlaces<list<string> names, int number, int step, dag results, dag data, dag meaning>
    : LocalInstruction<names, [number, number, number], results, (ins), meaning> {
  defvar shift = !logtwo(step);
  let Operands = !con((ins VgprI32:$p_vector, Imm32:$first, Imm32:$second), data);
  let Forms = [(form TwoLocalAddresses, Mnemonics, number, Generations)];
  let Guards = [(equal (and (or $low, $high), !xor(!mul(255, step), -1)), 0)];
  let Modifiers = (modifiers (srl $low, shift):$first, (srl $high, shift):$second);
}
foreach wide = [0, 1] in foreach far = [0, 1] in {
  defvar width = !if(wide, 64, 32);
  defvar old = !if(far, "2st64_b", "2_b") # width;
  defvar new = !if(far, "_2addr_stride64_b", "_2addr_b") # width;
  defvar number = !add(far, !mul(wide, 64));
  defvar step = !mul(!div(width, 8), !if(far, 64, 1));
  defvar kind = !cast<Operand>("VgprB" # width);
  def DS_LOAD # !toupper(new) : TwoPlaces<["read" # old, "load" # new, "load" # new], !add(55, number), step,
                                          (outs !cast<Operand>("VgprB" # !mul(2, width)):$d), (ins),
                                          (load_apart:$m $p_vector, imm:$low, imm:$high)>;
  def DS_STORE # !toupper(new) : TwoPlaces<["write" # old, "store" # new, "store" # new], !add(14, number), step, (outs),
                                           (ins kind:$v, kind:$w), (store_apart:$m $p_vector, imm:$low, imm:$high, $v, $w)>;
}

//===--- Scalar loads ---===//

// A load that faults part of the way is run again, so it must leave its address alone.
def S_LOAD_B32 : ScalarLoad<"dword", [0, 0, 0], SgprWord, load, [IsWordAligned, (at_most (bit_width $m), (access_bits $m))]>;
def S_LOAD_B64 : ScalarLoad<"dwordx2", [1, 1, 1], EarlySgprB64, load, [IsWordAligned]>;
def S_LOAD_B96 : ScalarLoad<"", [-1, -1, 5], EarlySgprB96, load, [IsWordAligned]>;
def S_LOAD_B128 : ScalarLoad<"dwordx4", [2, 2, 2], EarlySgprB128, load, [IsWordAligned]>;
def S_LOAD_B256 : ScalarLoad<"dwordx8", [3, 3, 3], EarlySgprB256, load, [IsWordAligned]>;
def S_LOAD_B512 : ScalarLoad<"dwordx16", [4, 4, 4], EarlySgprB512, load, [IsWordAligned]>;
defvar IsHalfAligned = (at_most 2, (alignment $m));
def S_LOAD_I8 : ScalarLoad<"", [-1, -1, 8], SgprWord, sextload, [Moves<8>.Guard]>;
def S_LOAD_U8 : ScalarLoad<"", [-1, -1, 9], SgprWord, load, [Moves<8>.Guard]>;
def S_LOAD_I16 : ScalarLoad<"", [-1, -1, 10], SgprWord, sextload, [Moves<16>.Guard, IsHalfAligned]>;
def S_LOAD_U16 : ScalarLoad<"", [-1, -1, 11], SgprWord, load, [Moves<16>.Guard, IsHalfAligned]>;

// Before gfx12 there is no scalar load of three words.
class ThreeWords<dag address, dag last_address>
    : Pat<(tuple3 (load:$m address)),
          (register_tuple (i32 (subregister (i64 (load:$m address)), 0)), (subregister (i64 (load:$m address)), 1),
                          (load:$m last_address)),
          IsScalarLoad # [IsWordAligned, (none_of (per_lane $m))]>, Requires<[BeforeGFX12]>;
def : ThreeWords<(i64 $p), (add $p, 8)>;
def : ThreeWords<(i64 (add $p, imm:$offset)), (add $p, (const (add $offset, 8)))>;

// Vector loads are four words at most.
class InHalves<ValueType whole, ValueType half, dag address, dag high_address>
    : Pat<(whole (load:$m address)), (register_tuple (half (load:$m address)), (half (load:$m high_address))),
          [(per_lane $m)]>;
foreach types = [[tuple8, tuple4], [tuple16, tuple8]] in {
  defvar bytes = !div(types[1].Bits, 8);
  def : InHalves<types[0], types[1], (i64 $p), (add $p, bytes)>;
  def : InHalves<types[0], types[1], (i64 (add $p, imm:$offset)), (add $p, (const (add $offset, bytes)))>;
}

//===--- Extensions and truncations that an access does by itself ---===//

def Extensible : TypeList<[i16, i32]>;

// Only gfx12 has scalar loads that extend.
defvar CanExtend = (any_of GFX12, (per_lane $m));
def zext_of_load : Pat<(i32 (zext (i16 (load:$m $p)))), (load:$m $p), [CanExtend]>;
def sext_of_load : Pat<(i32 (sext (i16 (load:$m $p)))), (sextload:$m $p), [CanExtend, Moves<16>.Guard]>;
def sext_inreg_of_load : Pat<(Extensible (sext_inreg (load:$m $p), imm:$c)), (sextload:$m $p),
                             [CanExtend, (equal (access_bits $m), $c)]>;
def sext_inreg_of_wide_load : Pat<(i32 (sext_inreg (zext:$wide (i16 (load:$m $p))), imm:$c)), (sextload:$m $p),
                                  [CanExtend, (equal (access_bits $m), $c), (one_use $wide)]>;
def sext_of_signed_byte : Pat<(i32 (sext (i16 (sext_inreg:$byte (load:$m $p), 8)))), (sextload:$m $p),
                              [CanExtend, Moves<8>.Guard, (one_use $byte)]>;
def store_of_trunc : Pat<(store:$m $p, (i16 (trunc i32:$a))), (store:$m $p, $a)>;
def store_of_bits : Pat<(store:$m $p, (AnyHalf (bitcast AnyHalf:$a))), (store:$m $p, $a)>;
def store_of_high_half : Pat<(store:$m $p, (extract_element PackedHalves:$a, 1)),
                             (store:$m $p, (srl (i32 (subregister $a, 0)), 16))>;
