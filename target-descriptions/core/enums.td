// Enums and keyed tables, and the enums that the engine knows.

// A closed set of names. Its members are numbered from 0 in the order of their definition.
class Enum : TypeSet {
  bit Generic = false; // The engine has it as a Rust type.
}

// `text` is what an instruction's syntax prints for the member, or for a generic enum, its spelling in LLVM IR.
class Member<Enum owner, string text> {
  Enum Owner = owner;
  string Text = text;
}

// A function given by its rows, each `(row key..., value)`. A key is a member, a number or a type; a list of those,
// which stands for one row each; or `?`, which takes whatever no earlier row does.
//
// As a dag operator the table looks its operands up. A rule whose lookup finds no row does not match.
class KeyedTable<list<TypeSet> keys, TypeSet value> {
  list<TypeSet> Keys = keys; // Each an enum, `Number` or `TypeKey`.
  TypeSet Value = value;     // An enum, or `Number`.
  list<dag> Rows;
  // Set it where holes are meant. Otherwise every combination of members needs a row.
  bit Partial = false;
}
def row;
def Number : TypeSet;
def TypeKey : TypeSet;

def CondCode : Enum { let Generic = true; }
// Floats: false if an operand is a NaN.
def SETOEQ : Member<CondCode, "oeq">;
def SETONE : Member<CondCode, "one">;
def SETOLT : Member<CondCode, "olt">;
def SETOLE : Member<CondCode, "ole">;
def SETOGT : Member<CondCode, "ogt">;
def SETOGE : Member<CondCode, "oge">;
def SETO : Member<CondCode, "ord">;
// Floats: true if an operand is a NaN. Integers: unsigned.
def SETUO : Member<CondCode, "uno">;
def SETUEQ : Member<CondCode, "ueq">;
def SETUNE : Member<CondCode, "une">;
def SETULT : Member<CondCode, "ult">;
def SETULE : Member<CondCode, "ule">;
def SETUGT : Member<CondCode, "ugt">;
def SETUGE : Member<CondCode, "uge">;
// Floats: no operand is a NaN. Integers: signed.
def SETEQ : Member<CondCode, "eq">;
def SETNE : Member<CondCode, "ne">;
def SETLT : Member<CondCode, "slt">;
def SETLE : Member<CondCode, "sle">;
def SETGT : Member<CondCode, "sgt">;
def SETGE : Member<CondCode, "sge">;
// Folded before selection.
def SETFALSE : Member<CondCode, "false">;
def SETTRUE : Member<CondCode, "true">;

def Ordering : Enum { let Generic = true; }
def NotAtomic : Member<Ordering, "">;
def Unordered : Member<Ordering, "unordered">;
def Monotonic : Member<Ordering, "monotonic">;
def Acquire : Member<Ordering, "acquire">;
def Release : Member<Ordering, "release">;
def AcqRel : Member<Ordering, "acq_rel">;
def SeqCst : Member<Ordering, "seq_cst">;

// Metadata that says something about an atomic update or a fence: its kind, and then the members of its tuple.
def AccessNote : Enum { let Generic = true; }
def NoFineGrainedMemory : Member<AccessNote, "amdgpu.no.fine.grained.memory">;
def NoRemoteMemory : Member<AccessNote, "amdgpu.no.remote.memory">;
def NotOnStack : Member<AccessNote, "noalias.addrspace 5 6">;
def OrdersOnlyLocal : Member<AccessNote, "mmra amdgpu-synchronize-as local">;

def Rounding : Enum { let Generic = true; }
def ToNearestEven : Member<Rounding, "tonearest">;
def TowardZero : Member<Rounding, "towardzero">;
def Downward : Member<Rounding, "downward">;
def Upward : Member<Rounding, "upward">;

// A calling convention's name in LLVM IR, and the number that `cc N` gives it.
class ConventionId<string text, int number> {
  string Text = text;
  int Number = number;
}
def C_CC : ConventionId<"ccc", 0>;
def Fast_CC : ConventionId<"fastcc", 8>;
def Cold_CC : ConventionId<"coldcc", 9>;
def Ghc_CC : ConventionId<"ghccc", 10>;
def AnyReg_CC : ConventionId<"anyregcc", 13>;
def PreserveMost_CC : ConventionId<"preserve_mostcc", 14>;
def PreserveAll_CC : ConventionId<"preserve_allcc", 15>;
def Swift_CC : ConventionId<"swiftcc", 16>;
def CxxFastTls_CC : ConventionId<"cxx_fast_tlscc", 17>;
def Tail_CC : ConventionId<"tailcc", 18>;
def SwiftTail_CC : ConventionId<"swifttailcc", 20>;
def PreserveNone_CC : ConventionId<"preserve_nonecc", 21>;
def PtxKernel_CC : ConventionId<"ptx_kernel", 71>;
def PtxDevice_CC : ConventionId<"ptx_device", 72>;
def SpirFunc_CC : ConventionId<"spir_func", 75>;
def SpirKernel_CC : ConventionId<"spir_kernel", 76>;
def AmdgpuVs_CC : ConventionId<"amdgpu_vs", 87>;
def AmdgpuGs_CC : ConventionId<"amdgpu_gs", 88>;
def AmdgpuPs_CC : ConventionId<"amdgpu_ps", 89>;
def AmdgpuCs_CC : ConventionId<"amdgpu_cs", 90>;
def AmdgpuKernel_CC : ConventionId<"amdgpu_kernel", 91>;
def AmdgpuHs_CC : ConventionId<"amdgpu_hs", 93>;
def AmdgpuLs_CC : ConventionId<"amdgpu_ls", 95>;
def AmdgpuEs_CC : ConventionId<"amdgpu_es", 96>;
def AmdgpuGfx_CC : ConventionId<"amdgpu_gfx", 100>;
def AmdgpuCsChain_CC : ConventionId<"amdgpu_cs_chain", 104>;
def AmdgpuCsChainPreserve_CC : ConventionId<"amdgpu_cs_chain_preserve", 105>;
def AmdgpuGfxWholeWave_CC : ConventionId<"amdgpu_gfx_whole_wave", 124>;
