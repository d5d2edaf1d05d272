// Atomic updates. The engine makes a loop of `atomic_cas` for one that no rule selects.

// Memory that the host shares in fine grains may lie across PCIe, which can only add, exchange, and compare and swap.
// gfx942 and gfx12 do the rest in their own cache, unless the host has to see it. gfx11 has no float atomics there at all.
defvar IsCoarse = (has_note $m, NoFineGrainedMemory);
defvar IsNear = (has_note $m, NoRemoteMemory);
defvar IsOnDevice = (none_of (equal (sync_scope $m), SystemScope), (equal (sync_scope $m), SystemOneSpace));
defvar Always = []<dag>;
defvar IfInteger = [(any_of IsCoarse, IsNear, (all_of BesidesGFX11, IsOnDevice))];
defvar IfFloat = [(any_of IsCoarse, (all_of BesidesGFX11, (any_of IsNear, IsOnDevice)))];
defvar Unused = [(is_unused $m)];

// `names` and `numbers` are for each generation. `data` is the kind of the operand, and `old` that of the result.
multiclass VectorUpdate<list<string> names, list<int> numbers, Operand data, Operand old, SDNode node, list<dag> guards,
                        bit always_returns = false> {
  defvar full = !foreach(name, names, "atomic_" # name);
  foreach segment = [FlatSegment, GlobalSegment] in {
    defvar id = !toupper(segment.Name) # "_ATOMIC_";
    def id # NAME # _RTN
        : SegmentAccess<segment, ReturningPolicy, full, numbers, (outs old:$d), (ins data:$v), (node:$m $p, $v), guards>;
    if !not(always_returns) then
      def id # NAME # _NORTN
          : SegmentAccess<segment, UpdatePolicy, full, numbers, (outs), (ins data:$v), (node:$m $p, $v), guards # Unused>;
  }
}

multiclass BufferUpdate<list<string> names, list<int> numbers, string type, SDNode node, bit always_returns = false> {
  defvar full = !foreach(name, names, "atomic_" # name);
  defvar data = !cast<Operand>("Vgpr" # type);
  def BUFFER_ATOMIC_ # NAME # _RTN : BufferAccess<ReturningPolicy, full, numbers, (outs data:$d),
                                                  (ins !cast<Operand>("TiedVgpr" # type):$v), (node $v)>;
  if !not(always_returns) then
    def BUFFER_ATOMIC_ # NAME # _NORTN : BufferAccess<UpdatePolicy, full, numbers, (outs), (ins data:$v), (node:$m $v), Unused>;
}

// The instructions for flat, global and buffer addresses. Their name in gfx12 is `new`, if it is not empty.
multiclass Update<string old, list<int> numbers, string type, SDNode node, SDNode on_buffer, list<dag> guards,
                  string new = "", bit always_returns = false> {
  defvar names = [old, !tolower(NAME), !if(!empty(new), !tolower(NAME), new)];
  defvar kind = !cast<Operand>("Vgpr" # type);
  defm NAME : VectorUpdate<names, numbers, kind, kind, node, guards, always_returns>;
  defm NAME : BufferUpdate<names, numbers, type, on_buffer, always_returns>;
}

// The mnemonics are `names`, then `_rtn` if it returns, then `suffix`.
multiclass LocalUpdate<list<string> names, string suffix, list<int> numbers, list<int> returning, Operand kind, SDNode node> {
  def DS_ # NAME # _RTN : LocalAccess<!foreach(name, names, name # "_rtn_" # suffix), returning, (outs kind:$d),
                                      (ins kind:$v), (node:$m $p, $v), []>;
  if !not(!empty(numbers)) then
    def DS_ # NAME # _NORTN : LocalAccess<!foreach(name, names, name # "_" # suffix), numbers, (outs), (ins kind:$v),
                                          (node:$m $p, $v), Unused>;
}

//===--- Integers ---===//

// `sign` is the letter before the width. `numbers` are for 32 bits in gfx9, for 32 and for 64 bits later, and for LDS.
multiclass IntegerUpdate<string name, string sign, string old, list<int> numbers, SDNode node, SDNode on_buffer,
                         list<dag> guards = IfInteger> {
  foreach wide = [0, 1] in {
    defvar width = !if(wide, "64", "32");
    defvar id = !toupper(name # "_" # sign # width);
    defvar local = !add(numbers[3], !mul(wide, 64));
    defvar returning = !listsplat(!add(local, 32), 3);
    defvar later = numbers[!add(wide, 1)];
    defm id # NAME : Update<old # !if(wide, "_x2", ""), [!add(numbers[0], !mul(wide, 32)), later, later], "I" # width, node,
                            on_buffer, guards>;
    defm id # NAME : LocalUpdate<!if(!eq(name, "swap"), ["wrxchg", "storexchg", "storexchg"], [name, name, name]), sign # width,
                                 !if(!eq(name, "swap"), []<int>, [local, local, local]), returning,
                                 !cast<Operand>("VgprI" # width), node>;
  }
}
defm "" : IntegerUpdate<"swap", "b", "swap", [64, 51, 65, 13], atomic_xchg, BUFFER_ATOMIC_SWAP, Always>;
defm "" : IntegerUpdate<"add", "u", "add", [66, 53, 67, 0], atomic_add, BUFFER_ATOMIC_ADD, Always>;
defm "" : IntegerUpdate<"sub", "u", "sub", [67, 54, 68, 1], atomic_sub, BUFFER_ATOMIC_SUB>;
defm "" : IntegerUpdate<"min", "i", "smin", [68, 56, 69, 5], atomic_min, BUFFER_ATOMIC_SMIN>;
defm "" : IntegerUpdate<"min", "u", "umin", [69, 57, 70, 7], atomic_umin, BUFFER_ATOMIC_UMIN>;
defm "" : IntegerUpdate<"max", "i", "smax", [70, 58, 71, 6], atomic_max, BUFFER_ATOMIC_SMAX>;
defm "" : IntegerUpdate<"max", "u", "umax", [71, 59, 72, 8], atomic_umax, BUFFER_ATOMIC_UMAX>;
defm "" : IntegerUpdate<"and", "b", "and", [72, 60, 73, 9], atomic_and, BUFFER_ATOMIC_AND>;
defm "" : IntegerUpdate<"or", "b", "or", [73, 61, 74, 10], atomic_or, BUFFER_ATOMIC_OR>;
defm "" : IntegerUpdate<"xor", "b", "xor", [74, 62, 75, 11], atomic_xor, BUFFER_ATOMIC_XOR>;
defm "" : IntegerUpdate<"inc", "u", "inc", [75, 63, 76, 3], atomic_uinc_wrap, BUFFER_ATOMIC_INC>;
defm "" : IntegerUpdate<"dec", "u", "dec", [76, 64, 77, 4], atomic_udec_wrap, BUFFER_ATOMIC_DEC>;

defm SUB_CLAMP_U32 : Update<"", [-1, -1, 55], "I32", atomic_usub_sat, BUFFER_ATOMIC_CSUB, IfInteger, always_returns = true>;
defm COND_SUB_U32 : Update<"", [-1, -1, 80], "I32", atomic_usub_cond, BUFFER_ATOMIC_COND_SUB_U32, IfInteger,
                           always_returns = true>;
defm SUB_CLAMP_U32 : LocalUpdate<["", "", "sub_clamp"], "u32", [], [-1, -1, 169], VgprI32, atomic_usub_sat>;
defm COND_SUB_U32 : LocalUpdate<["", "", "cond_sub"], "u32", [], [-1, -1, 168], VgprI32, atomic_usub_cond>;

//===--- Compare and swap ---===//

multiclass CompareAndSwap<string old, list<int> numbers, int local, ValueType type, ValueType pair> {
  defvar kind = !cast<Operand>("VgprI" # type.Bits);
  defvar names = [old, "cmpswap_b" # type.Bits, "cmpswap_b" # type.Bits];
  defvar both = (pair (register_tuple $new, $expected));
  defm NAME : VectorUpdate<names, numbers, !cast<Operand>("VgprB" # pair.Bits), kind, ATOMIC_CMP_SWAP, Always>;
  def : Pat<(type (atomic_cas:$m i64:$p, $expected, $new)), (ATOMIC_CMP_SWAP:$m $p, both)>;

  defm NAME : BufferUpdate<names, numbers, "B" # pair.Bits, buffer_swap_pair, always_returns = true>;
  def : Pat<(type (BUFFER_ATOMIC_CMPSWAP $new, $expected, tuple4:$resource, $offset, $scalar, $policy)),
            (subregister (buffer_swap_pair both, $resource, $offset, $scalar, $policy), 0)>;

  // gfx9 takes the expected value first.
  def DS_ # NAME # _RTN : LocalAccess<[], [local, local, local], (outs kind:$d), (ins kind:$v, kind:$w),
                                      (atomic_cas:$m $p, $w, $v), []> {
    let Forms = [(form OneLocalAddress, "ds_cmpst_rtn_b" # type.Bits, local, GFX9, (swap $v, $w)),
                 (form OneLocalAddress, "ds_cmpstore_rtn_b" # type.Bits, local, [GFX11, GFX12])];
  }
}
defm CMPSWAP_B32 : CompareAndSwap<"cmpswap", [65, 52, 52], 48, i32, i64>;
defm CMPSWAP_B64 : CompareAndSwap<"cmpswap_x2", [97, 66, 66], 112, i64, tuple4>;

//===--- Floats ---===//

defm ADD_F32 : Update<"add_f32", [77, 86, 86], "F32", atomic_fadd, BUFFER_ATOMIC_FADD, IfFloat>;
defm ADD_F64 : Update<"add_f64", [79, -1, -1], "F64", atomic_fadd, BUFFER_ATOMIC_FADD, IfFloat>;
defm PK_ADD_F16 : Update<"pk_add_f16", [78, -1, 89], "V2F16", atomic_fadd, BUFFER_ATOMIC_FADD, IfFloat>;
defvar PackedBFloatNames = !listsplat("pk_add_bf16", 3);
defm PK_ADD_BF16 : VectorUpdate<PackedBFloatNames, [82, -1, 90], VgprV2BF16, VgprV2BF16, atomic_fadd, IfFloat>;
let Needed = [HasAtomicBufferPkAddBf16] in
defm PK_ADD_BF16 : BufferUpdate<PackedBFloatNames, [82, -1, 90], "V2BF16", BUFFER_ATOMIC_FADD>;
defm MIN_F32 : Update<"", [-1, 81, 81], "F32", atomic_fmin, BUFFER_ATOMIC_FMIN, IfFloat, "min_num_f32">;
defm MAX_F32 : Update<"", [-1, 82, 82], "F32", atomic_fmax, BUFFER_ATOMIC_FMAX, IfFloat, "max_num_f32">;
defm MIN_F64 : Update<"min_f64", [80, -1, -1], "F64", atomic_fmin, BUFFER_ATOMIC_FMIN, IfFloat>;
defm MAX_F64 : Update<"max_f64", [81, -1, -1], "F64", atomic_fmax, BUFFER_ATOMIC_FMAX, IfFloat>;

defvar AddNames = !listsplat("add", 3);
defvar PackedAddNames = !listsplat("pk_add", 3);
defm ADD_F32 : LocalUpdate<AddNames, "f32", [21, 21, 21], [53, 121, 121], VgprF32, atomic_fadd>;
defm ADD_F64 : LocalUpdate<AddNames, "f64", [92, -1, -1], [124, -1, -1], VgprF64, atomic_fadd>;
defm PK_ADD_F16 : LocalUpdate<PackedAddNames, "f16", [23, -1, 154], [183, -1, 170], VgprV2F16, atomic_fadd>;
defm PK_ADD_BF16 : LocalUpdate<PackedAddNames, "bf16", [24, -1, 155], [184, -1, 171], VgprV2BF16, atomic_fadd>;
foreach is_max = [0, 1] in foreach width = [32, 64] in {
  defvar name = !if(is_max, "max", "min");
  defvar number = !add(18, is_max, !if(!eq(width, 64), 64, 0));
  defm !toupper(name) # _F # width
      : LocalUpdate<[name, name, name # "_num"], "f" # width, !listsplat(number, 3), !listsplat(!add(number, 32), 3),
                    !cast<Operand>("VgprF" # width), !cast<SDNode>("atomic_f" # name)>;
}
