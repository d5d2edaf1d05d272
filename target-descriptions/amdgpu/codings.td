// The codes of registers and constants in operand fields, and the names of the special registers.

defvar Generations = [GFX9, GFX11, GFX12];
defvar SinceGFX11 = [GFX11, GFX12];

def : RegisterName<"vcc", 106, 2>;
def : RegisterName<"vcc_lo", 106, 1>;
def : RegisterName<"vcc_hi", 107, 1>;
foreach i = !range(16) in def : RegisterName<"ttmp" # i, !add(108, i), 1>;
def : RegisterName<"m0", 124, 1>;
def : RegisterName<"null", 125, 1>;
def : RegisterName<"null", 125, 2>;
def : RegisterName<"exec", 126, 2>;
def : RegisterName<"exec_lo", 126, 1>;
def : RegisterName<"exec_hi", 127, 1>;
foreach count = [1, 2] in {
  def : RegisterName<"src_shared_base", 235, count>;
  def : RegisterName<"src_private_base", 237, count>;
}
def : RegisterName<"src_scc", 253, 1>;

// gfx11 swapped the codes of `M0` and `NULL`.
defvar ScalarRegisters = [(registers 0, 124, 0), (registers 126, 2, 126), (registers 124, 1, 124, GFX9),
                          (registers 124, 1, 125, RDNA), (registers 125, 1, 124, RDNA)];
defvar ReadOnlyRegisters = [(registers 235, 4, 235), (registers 253, 1, 253)];

def AsSingle : TypeList<[i32, f32]>;
def AsDouble : TypeList<[i64, f64]>;

// Constants are sign-extended from their type's width, which for a packed pair is 32 bits.
class InlineFloat<string text, int number, int half, int single, int double> {
  defvar signed_half = !sra(!shl(half, 48), 48);
  defvar signed_single = !sra(!shl(single, 32), 32);
  list<dag> Cases = [
    (numbers signed_single, signed_single, number, text, AsSingle), (numbers double, double, number, text, AsDouble),
    (numbers signed_half, signed_half, number, text, SrcF16), (numbers half, half, number, text, SrcV2F16)];
}
class InlineFloats<string text, int number, int half, int single, int double> {
  list<dag> Cases = InlineFloat<text, number, half, single, double>.Cases #
      InlineFloat<"-" # text, !add(number, 1), !or(half, 0x8000), !or(single, 0x80000000), !or(double, !shl(1, 63))>.Cases;
}
defvar InlineIntegers = [(numbers 0, 64, 128), (numbers -1, -16, 193)];
defvar InlineFloatCases =
    InlineFloats<"0.5", 240, 0x3800, 0x3f000000, 0x3fe0000000000000>.Cases #
    InlineFloats<"1.0", 242, 0x3c00, 0x3f800000, 0x3ff0000000000000>.Cases #
    InlineFloats<"2.0", 244, 0x4000, 0x40000000, 0x4000000000000000>.Cases #
    InlineFloats<"4.0", 246, 0x4400, 0x40800000, 0x4010000000000000>.Cases #
    InlineFloat<"0.15915494309189532", 248, 0x3118, 0x3e22f983, 0x3fc45f306dc9c882>.Cases;
defvar InlineConstants = InlineIntegers # InlineFloatCases;
defvar ScalarValues = ScalarRegisters # ReadOnlyRegisters # InlineConstants;

def NoHalves : TypeList<[i1] # Types32 # Types64 # Tuples>;
def NoMasks : TypeList<Types16 # Types32 # Types64 # Tuples>;
class OnlyFor<TypeList types, list<dag> cases> {
  list<dag> Cases = !foreach(case, cases, !con(case, !setdagop((numbers types), !getdagop(case))));
}

// 7 bits.
def ScalarRegister : Coding<ScalarRegisters>;
// 8 bits.
def ScalarSource : Coding<ScalarValues # [(literal 255)]>;
// The formats with one source, and comparisons, have no inline floats of 16 bits.
def WordSource : Coding<ScalarRegisters # ReadOnlyRegisters # InlineIntegers # OnlyFor<NoHalves, InlineFloatCases>.Cases #
                        [(literal 255)]>;
def ScalarOrInline : Coding<ScalarValues>;
def VectorRegister : Coding<[(registers 256, 256, 0)]>;
def AccumulatorRegister : Coding<[(registers 512, 256, 0)]>;
// 9 bits, of which the last says that it is an AGPR.
def VectorOrAccumulator : Coding<[(registers 256, 512, 0)]>;
// 9 bits, as a source of a vector instruction.
def VectorSource : Coding<[(registers 256, 256, 256)]>;
def AccumulatorSource : Coding<[(registers 512, 256, 256)]>;
def SourceOrInline : Coding<[(registers 256, 256, 256)] # ScalarValues>;
// No bits.
def OnlyVcc : Coding<[(registers 106, 1, 0)]>;
def OnlyLiteral : Coding<[(literal 0)]>;

// For the vector ALU, which has a literal in its long encodings from gfx10 on. The short ones of gfx11 spend the top bit
// of a 16-bit operand's register number on the half.
class ShortVectors<int number> {
  list<dag> Cases = [(registers 256, 256, number, NoHalves), (registers 256, 256, number, GFX9), (registers 256, 128, number)];
}
def ShortVector : Coding<ShortVectors<0>.Cases>;
def ShortSource : Coding<ShortVectors<256>.Cases # ScalarValues # [(literal 255)]>;
def LongSource : Coding<[(registers 256, 256, 256)] # ScalarRegisters # ReadOnlyRegisters #
                        OnlyFor<NoMasks, InlineConstants # [(literal 255, RDNA)]>.Cases>;
