// The formats of memory instructions. Mnemonics and opcodes are lists for gfx9, gfx11 and gfx12.
//
// The result is `$d`, the address `$p`, and the data `$v` and `$w`.

class MemoryInstruction<dag results, dag operands, dag meaning, list<int> opcodes>
    : Instruction<results, operands, "", [meaning]> {
  list<Predicate> Needed = [];
  let Predicates = PresentIn<opcodes>.Predicates # Needed;
}

//===--- Cache policies ---===//

// The last operand of a vector memory instruction, `$cache`, has the bits that LLVM's buffer intrinsics use:
//
//   gfx9   1 sc0, 2 nt, 16 sc1
//   gfx11  1 glc, 2 slc, 4 dlc
//   gfx12  the temporal hint in the low three, and the scope in the next two
//
// For an atomic update the lowest bit says that it returns the old value, which the instruction itself settles.
defvar ScopeTexts = ["", " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS"];

class PolicyCase<string kind, string hint, int number, int returns> {
  defvar scope = !srl(number, 3);
  defvar name = !if(!eq(number, 27), "BYPASS", hint);
  defvar scope_text = ScopeTexts[scope];
  dag Case = (numbers number, number, !or(number, returns), !if(!empty(name), "", " th:TH_" # kind # "_" # name) # scope_text);
}

// `hints` has the name of each temporal hint, or "-" if there is no such hint.
class CachePolicy<string kind, list<string> hints, bit is_update = false, int returns = 0> {
  bit IsUpdate = is_update;
  int Returns = returns;
  Coding Gfx12 = Coding<!foreach(number, !filter(n, !range(32), !ne(hints[!and(n, 7)], "-")),
                                 PolicyCase<kind, hints[!and(number, 7)], number, returns>.Case)>;
  list<string> Texts = [
    !if(is_update, !if(returns, " sc0", ""), "<${cache?0} sc0>") # "<${cache?1} nt><${cache?4} sc1>",
    !if(is_update, !if(returns, " glc", ""), "<${cache?0} glc>") # "<${cache?1} slc><${cache?2} dlc>",
    !if(returns, "$cache", "<$cache>")];
}
def LoadPolicy : CachePolicy<"LOAD", ["", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", "-"]>;
def StorePolicy : CachePolicy<"STORE", ["", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"]>;
def ReturningPolicy : CachePolicy<"ATOMIC", ["RETURN", "-", "-", "-", "-", "-", "-", "-"], true, 1>;
def UpdatePolicy : CachePolicy<"ATOMIC", ["", "-", "NT", "-", "-", "-", "-", "-"], true>;

// The fields for each generation, given the positions of the bits in gfx9 and in gfx11.
class PolicyFields<CachePolicy policy, list<int> old, list<int> new> {
  list<list<dag>> Of = [
    !if(policy.IsUpdate, [(Unsigned $cache, ?, 1, old[1], 1, ?, 2, old[2], 1), (set old[0], 1, policy.Returns)],
                         [(Unsigned $cache, old[0], 1, old[1], 1, ?, 2, old[2], 1)]),
    !if(policy.IsUpdate, [(Unsigned $cache, ?, 1, new[1], 1, new[2], 1), (set new[0], 1, policy.Returns)],
                         [(Unsigned $cache, new[0], 1, new[1], 1, new[2], 1)]),
    [(policy.Gfx12 $cache, 52, 3, 50, 2)]];
}

//===--- Flat, global and scratch ---===//

// One way to give an address: the text of its vector and its scalar part, and its fields for each generation.
class AddressForm<string vector, string scalar, list<list<dag>> fields> {
  string Vector = vector;
  string Scalar = scalar;
  list<list<dag>> Fields = fields;
}

class InLanes<dag operand> {
  list<dag> Of = !foreach(position, [32, 32, 64], !con(operand, (VectorRegister position, 8)));
}
defvar VectorPart = InLanes<(VectorRegister $p_vector)>.Of;
defvar IndexPart = InLanes<(VectorRegister $p_index)>.Of;
defvar ScalarPart = !foreach(position, [48, 48, 0], (ScalarRegister $p_scalar, position, 7));
defvar NoScalarPart = [(set 48, 7, 0x7f), (set 48, 7, 124), (set 0, 7, 124)];
defvar SignedOffset = [(Signed $p_offset, 0, 13), (Signed $p_offset, 0, 13), (Signed $p_offset, 72, 24)];
defvar EnablesVector = [(set 13, 1, 1), (set 55, 1, 1), (set 49, 1, 1)];

class Parts<list<list<dag>> parts> {
  list<list<dag>> Fields = !foreach(generation, !range(3), !foreach(part, parts, part[generation]));
}

class Segment<string name, int number, OperandMatcher address, dag holds, list<Trait> traits, list<AddressForm> forms> {
  string Name = name;
  int Number = number;
  OperandMatcher Address = address;
  dag Holds = holds; // Whether it serves the access `$m`.
  list<Trait> Traits = [VectorMemory] # traits;
  list<AddressForm> AddressForms = forms;
}

class InSpace<AddressSpace space> {
  dag Guard = (equal (address_space $m), space);
}
defvar InGlobal = (any_of InSpace<Global>.Guard, InSpace<Constant>.Guard);

def FlatSegment : Segment<"flat", 0, FlatAddress, InSpace<Flat>.Guard, [FlatMemory], [
  AddressForm<"$p_vector", "", [[VectorPart[0], (Unsigned $p_offset, 0, 12)],
                                [VectorPart[1], NoScalarPart[1], (Unsigned $p_offset, 0, 12)],
                                [VectorPart[2], NoScalarPart[2], SignedOffset[2]]]>]>;
def GlobalSegment : Segment<"global", 2, GlobalAddress, InGlobal, [], [
  AddressForm<"$p_vector", ", off", Parts<[VectorPart, NoScalarPart, SignedOffset]>.Fields>,
  AddressForm<"$p_index", ", $p_scalar", Parts<[IndexPart, ScalarPart, SignedOffset]>.Fields>]>;
def ScratchSegment : Segment<"scratch", 1, ScratchAddress, InSpace<Scratch>.Guard, [ScratchMemory], [
  AddressForm<"off", ", off", Parts<[NoScalarPart, SignedOffset]>.Fields>,
  AddressForm<"off", ", $p_scalar", Parts<[ScalarPart, SignedOffset]>.Fields>,
  AddressForm<"$p_vector", ", off", Parts<[VectorPart, EnablesVector, NoScalarPart, SignedOffset]>.Fields>]>;

defvar MemoryFormatSizes = [64, 64, 96];
defvar OldFlatBits = [(set 26, 6, 0x37), (opcode 18, 7), (VectorRegister $d, 56, 8), (VectorRegister $v, 40, 8)];

class SegmentLayout<int segment, AddressForm address, CachePolicy policy, int generation>
    : Layout<MemoryFormatSizes[generation],
             "{ $d,} " # address.Vector # "{, $v}" # address.Scalar # "< offset:$p_offset>" # policy.Texts[generation],
             address.Fields[generation] # PolicyFields<policy, [16, 17, 25], [14, 15, 13]>.Of[generation] #
             !cond(!eq(generation, 0): OldFlatBits # [(set 14, 2, segment)],
                   !eq(generation, 1): OldFlatBits # [(set 16, 2, segment)],
                   true: [(set 24, 8, !add(0xec, segment)), (opcode 14, 8), (VectorRegister $d, 32, 8),
                          (VectorRegister $v, 55, 8)])>;

// `names` follow the segment's in the mnemonics.
class SegmentAccess<Segment segment, CachePolicy policy, list<string> names, list<int> opcodes, dag results, dag data,
                    dag meaning, list<dag> guards>
    : MemoryInstruction<results, !con((ins segment.Address:$p), data, (ins Imm32:$cache)), meaning, opcodes> {
  let Forms = !listflatten(!foreach(address, segment.AddressForms, !foreach(g, !range(3),
      (form SegmentLayout<segment.Number, address, policy, g>, segment.Name # "_" # names[g], opcodes[g], Generations[g]))));
  let Guards = [segment.Holds] # guards;
  let Modifiers = (modifiers 0:$cache);
  let Runs = InEachLane;
  let Traits = segment.Traits;
  let Latency = 320;
}

//===--- Buffers ---===//

def ScalarOrNull : Coding<ScalarRegisters # [(numbers 0, 0, 124, "null")]>;
defvar OldBufferBits = [(set 26, 6, 0x38), (ScalarRegister $resource, ?, 2, 48, 5), (ScalarOrInline $scalar, 56, 8),
                        (Unsigned $p_offset, 0, 12), (VectorRegister $d, 40, 8), (without $d, (VectorRegister $v, 40, 8))];
defvar BufferBits = [
  OldBufferBits # [(opcode 18, 7)], OldBufferBits # [(opcode 18, 8)],
  [(set 26, 6, 0x31), (opcode 14, 8), (set 55, 7, 1), (ScalarRegister $resource, 41, 9), (ScalarOrNull $scalar, 0, 7),
   (Unsigned $p_offset, 72, 23), (VectorRegister $d, 32, 8), (without $d, (VectorRegister $v, 32, 8))]];
defvar EnablesOffset = [(set 12, 1, 1), (set 54, 1, 1), (set 62, 1, 1)];

class BufferLayout<string data, bit by_lane, CachePolicy policy, int generation>
    : Layout<MemoryFormatSizes[generation],
             " " # data # !if(by_lane, ", $p_vector, $resource, $scalar offen", ", off, $resource, $scalar") #
             "< offset:$p_offset>" # policy.Texts[generation],
             BufferBits[generation] # PolicyFields<policy, [14, 17, 15], [14, 12, 13]>.Of[generation] #
             !if(by_lane, [VectorPart[generation], EnablesOffset[generation]], []<dag>)>;

// A hint that is not for us: the accesses must not be merged.
defvar SwizzleBit = (choose GFX12, 64, 8);

// `meaning` lacks the operands from `$resource` on.
class BufferAccess<CachePolicy policy, list<string> names, list<int> opcodes, dag results, dag data, dag meaning,
                   list<dag> guards = []>
    : MemoryInstruction<results, !con(data, (ins SgprB128:$resource, BufferOffset:$p, SgprI32:$scalar, Imm32:$cache)),
                        !con(meaning, !setdagop((ins $resource, $p, $scalar, imm:$policy), !getdagop(meaning))), opcodes> {
  string DataSyntax = !if(!empty(results), "$v", "$d");
  let Forms = !listflatten(!foreach(by_lane, [0, 1], !foreach(g, !range(3),
      (form BufferLayout<DataSyntax, by_lane, policy, g>, "buffer_" # names[g], opcodes[g],
            Generations[g]))));
  defvar known = (and (choose GFX11, 7, (choose GFX9, 19, !if(policy.IsUpdate, !if(policy.Returns, 24, 26), 31))),
                      !if(policy.IsUpdate, -2, -1));
  let Guards = [(equal (and $policy, (xor (or SwizzleBit, 31), -1)), 0)] # guards;
  let Modifiers = (modifiers (and $policy, known):$cache);
  let Runs = InEachLane;
  let Traits = [VectorMemory, BufferMemory];
  let Latency = 320;
}

//===--- LDS ---===//

class LocalLayout<string offsets, list<dag> fields> : Layout<64, "{ $d,} $p_vector{, $v}{, $w}" # offsets,
    [(set 26, 6, 0x36), (when GFX9, (opcode 17, 8)), (when SinceGFX11, (opcode 18, 8)),
     (VectorRegister $p_vector, 32, 8), (VectorRegister $v, 40, 8), (VectorRegister $w, 48, 8),
     (VectorRegister $d, 56, 8)] # fields>;
def OneLocalAddress : LocalLayout<"< offset:$p_offset>", [(Unsigned $p_offset, 0, 16)]>;

class LocalInstruction<list<string> names, list<int> opcodes, dag results, dag operands, dag meaning>
    : MemoryInstruction<results, !con((ins LocalAddress:$p), operands), meaning, opcodes> {
  list<string> Mnemonics = !foreach(name, names, "ds_" # name);
  let Forms = [(form OneLocalAddress, Mnemonics, opcodes, Generations)];
  let Runs = InEachLane;
  let Traits = [DataShare];
  let Latency = 64;
}
class LocalAccess<list<string> names, list<int> opcodes, dag results, dag data, dag meaning, list<dag> guards>
    : LocalInstruction<names, opcodes, results, data, meaning> {
  let Guards = [InSpace<Local>.Guard] # guards;
}

//===--- Scalar loads ---===//

defvar UntilGFX11 = [GFX9, GFX11];
class ScalarLoadLayout<string address, list<dag> fields> : Layout<64, " $d, $p_base, " # address,
    [(ScalarRegister $d, 6, 7), (ScalarRegister $p_base, ?, 1, 0, 6),
     (when GFX9, (set 26, 6, 0x30), (set 17, 1, 1)), (when SinceGFX11, (set 26, 6, 0x3d)),
     (when UntilGFX11, (opcode 18, 8), (Unsigned $p_offset, 32, 20)),
     (when GFX12, (opcode 13, 6), (Unsigned $p_offset, 32, 23))] # fields>;
def ScalarLoadAtOffset : ScalarLoadLayout<"$p_offset", [(when SinceGFX11, (set 57, 7, 124))]>;
def ScalarLoadAtIndex : ScalarLoadLayout<"$p_index offset:$p_offset",
                                         [(ScalarRegister $p_index, 57, 7), (when GFX9, (set 14, 1, 1))]>;

// The scalar cache sees no store, and no other wave.
defvar IsScalarLoad = [
  (any_of InSpace<Constant>.Guard, (all_of InSpace<Global>.Guard, (any_of (is_invariant $m), (is_unclobbered $m)))),
  (none_of (is_volatile $m), (ordering $m))];
defvar IsWordAligned = (at_most 4, (alignment $m));

class ScalarLoad<string old_name, list<int> opcodes, Operand kind, SDNode node, list<dag> guards>
    : MemoryInstruction<(outs kind:$d), (ins ScalarAddress:$p), (node:$m $p), opcodes> {
  defvar mnemonics = ["s_load_" # old_name, !tolower(NAME), !tolower(NAME)];
  let Forms = [(form ScalarLoadAtOffset, mnemonics, opcodes, Generations),
               (form ScalarLoadAtIndex, mnemonics, opcodes, Generations)];
  let Guards = IsScalarLoad # guards;
  let Runs = OncePerWave;
  let Traits = [ScalarMemory];
  let Latency = 40;
}
