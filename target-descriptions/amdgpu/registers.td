// The register files. Units are numbered as gfx9 encodes a source operand, and AGPRs follow the VGPRs.

def SGPR : Bank<"s", 0, 106>;
let PerLane = true in {
  def VGPR : Bank<"v", 256, 256>;
  def AGPR : Bank<"a", 512, 256>;
}

// None of these is allocated, so a rule or a sequence may use `VCC` and `M0` as it likes.
def VCC : FixedRegister<106, 0>;
def VCC_LO : FixedRegister<106, 1>;
def VCC_HI : FixedRegister<107, 1>;
def VCC_PAIR : FixedRegister<106, 2>;
foreach i = !range(16) in def TTMP # i : FixedRegister<!add(108, i), 1>;
def M0 : FixedRegister<124, 1>;
def NULL : FixedRegister<125, 1>; // From gfx10 on.
def EXEC : FixedRegister<126, 0>;
def EXEC_LO : FixedRegister<126, 1>;
def EXEC_HI : FixedRegister<127, 1>;
def SHARED_BASE : FixedRegister<235, 2>;
def PRIVATE_BASE : FixedRegister<237, 2>;
def SCC : FixedRegister<253, 1>;

// A 16-bit value is the low half of its register. The high half is arbitrary.
defvar Types16 = [i16, f16, bf16];
defvar Types32 = [i32, f32, v2i16, v2f16, v2bf16];
defvar Types64 = [i64, f64, v2f32];
def : TypesRequire<[v2f32], [HasPackedF32]>;
def LaneMasks : RegisterClass<[i1]>;
def Words : RegisterClass<Types16 # Types32>;
def Pairs : RegisterClass<Types64>;
def LongTuples : RegisterClass<Tuples>;
