// Address modes. An address is the sum of its parts, and a register that a mode does without is the constant 0.

defvar Absent = (const 0);

// `$base` plus the constant `$offset`.
class Displaced<dag base, list<dag> parts, list<dag> guards> {
  list<Alternative> Alternatives = [
    Alternative<(add:$sum base, imm:$offset), parts # [(const $offset)], guards>,
    Alternative<(or:$sum base, imm:$offset), parts # [(const $offset)], [(is_disjoint $sum)] # guards>];
}
class Undisplaced<dag base, list<dag> parts, list<dag> guards = []> {
  list<Alternative> Alternatives = [Alternative<base, parts # [(const 0)], guards>];
}
// `base` with an offset for which `fits` holds, or without one.
class Mode<dag base, list<dag> parts, list<dag> fits, list<dag> guards = []> {
  list<Alternative> WithOffset = [Alternative<(add base, imm:$offset), parts # [(const $offset)], fits # guards>];
  list<Alternative> Bare = Undisplaced<base, parts, guards>.Alternatives;
}

defvar BaseIsUniform = (none_of (per_lane $base));

//===--- Global ---===//

// Either 64 bits in each lane, or a scalar base and 32 unsigned bits in each lane.
defvar FitsGlobal = [(fits_signed $offset, (choose GFX12, 24, 13))];
let HasIndex = true in {
  def : AddressMode<[Global, Constant], -4096, 13>, Requires<[BeforeGFX12]>;
  def : AddressMode<[Global, Constant], -8388608, 24>, Requires<[GFX12]>;
}
defvar GlobalIndexed = Mode<(add $base, (zext i32:$index)), [Absent, (value $index), (value $base)], FitsGlobal,
                            [BaseIsUniform]>;
defvar GlobalUniform = Mode<(value $base), [Absent, Absent, (value $base)], FitsGlobal, [BaseIsUniform]>;
defvar GlobalPerLane = Mode<(value $base), [(value $base), Absent, Absent], FitsGlobal>;
def GlobalAddress : OperandMatcher<[i64], (ins VgprI64:$vector, VgprI32:$index, SgprI64:$scalar, Imm32:$offset), ""> {
  let Alternatives = GlobalIndexed.WithOffset # GlobalUniform.WithOffset # GlobalPerLane.WithOffset #
                     GlobalIndexed.Bare # GlobalUniform.Bare # GlobalPerLane.Bare;
}

//===--- Flat ---===//

// The register alone decides which space is meant, so it has to point into the object.
def FlatAddress : OperandMatcher<[i64], (ins VgprI64:$vector, Imm32:$offset), ""> {
  let Alternatives = [
    Alternative<(add:$sum $base, imm:$offset), [(value $base), (const $offset)],
                [(is_in_bounds $sum), (choose GFX12, (fits_signed $offset, 24), (fits_unsigned $offset, 12))]>,
    Alternative<(value $base), [(value $base), (const 0)]>];
}

//===--- Scratch ---===//

// Negative offsets fault on some processors, and before gfx12 so does a negative register.
defvar FitsScratch = (fits_unsigned $offset, (choose GFX12, 23, 12));
defvar IsScratchBase = (any_of GFX12, (is_in_bounds $sum), (less (active_bits $base), 32));
def ScratchAddress : OperandMatcher<[i32], (ins SgprI32:$scalar, VgprI32:$vector, Imm32:$offset), ""> {
  let Alternatives = [Alternative<(value imm:$offset), [Absent, Absent, (const $offset)], [FitsScratch]>] #
      Mode<(read_register:$base $stack), [(value $base), Absent], [FitsScratch]>.WithOffset #
      Displaced<(value $base), [(value $base), Absent], [FitsScratch, IsScratchBase, BaseIsUniform]>.Alternatives #
      Displaced<(value $base), [Absent, (value $base)], [FitsScratch, IsScratchBase]>.Alternatives #
      Undisplaced<(value $base), [(value $base), Absent], [BaseIsUniform]>.Alternatives #
      Undisplaced<(value $base), [Absent, (value $base)]>.Alternatives;
}

//===--- LDS and buffers ---===//

class LaneOffset<dag fits> : OperandMatcher<[i32], (ins VgprI32:$vector, Imm32:$offset), ""> {
  let Alternatives = [Alternative<(value imm:$offset), [Absent, (const $offset)], [fits]>] #
                     Displaced<(value $base), [(value $base)], [fits]>.Alternatives #
                     Undisplaced<(value $base), [(value $base)]>.Alternatives;
}
def LocalAddress : LaneOffset<(fits_unsigned $offset, 16)>;
def : AddressMode<[Local], 0, 16>;
def BufferOffset : LaneOffset<(fits_unsigned $offset, (choose GFX12, 23, 12))>;

//===--- Scalar ---===//

// The hardware drops the low two bits of each part, not of their sum.
defvar FitsScalar = [(fits_unsigned $offset, (choose GFX12, 23, 20)), (equal (and $offset, 3), 0)];
defvar ScalarIndexed = Mode<(add $base, (zext i32:$index)), [(value $base), (value $index)], FitsScalar,
                            [(equal (and (known_zero $index), 3), 3)]>;
defvar ScalarPlain = Mode<(value $base), [(value $base), Absent], FitsScalar>;
def ScalarAddress : OperandMatcher<[i64], (ins SgprI64:$base, SgprI32:$index, Imm32:$offset), ""> {
  let Alternatives = ScalarIndexed.WithOffset # ScalarPlain.WithOffset # ScalarIndexed.Bare # ScalarPlain.Bare;
}
