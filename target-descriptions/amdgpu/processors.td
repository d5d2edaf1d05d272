// Processors and their features, which have LLVM's names.

// Groups of instructions. Front ends list these in each function.
def Has16Bit : Feature<"16-bit-insts">;
def HasAtomicBufferGlobalPkAddF16 : Feature<"atomic-buffer-global-pk-add-f16-insts">;
def HasAtomicBufferPkAddBf16 : Feature<"atomic-buffer-pk-add-bf16-inst">;
def HasAtomicDsPkAdd16 : Feature<"atomic-ds-pk-add-16-insts">;
def HasAtomicFaddRtn : Feature<"atomic-fadd-rtn-insts">;
def HasAtomicFlatPkAdd16 : Feature<"atomic-flat-pk-add-16-insts">;
def HasAtomicFminFmaxGlobalF32 : Feature<"atomic-fmin-fmax-global-f32">;
def HasAtomicFminFmaxGlobalF64 : Feature<"atomic-fmin-fmax-global-f64">;
def HasAtomicGlobalPkAddBf16 : Feature<"atomic-global-pk-add-bf16-inst">;
def HasCi : Feature<"ci-insts">;
def HasCube : Feature<"cube-insts">;
def HasCvtPknormVop2 : Feature<"cvt-pknorm-vop2-insts">;
def HasDl : Feature<"dl-insts">;
def HasDot1 : Feature<"dot1-insts">;
def HasDot10 : Feature<"dot10-insts">;
def HasDot11 : Feature<"dot11-insts">;
def HasDot12 : Feature<"dot12-insts">;
def HasDot2 : Feature<"dot2-insts">;
def HasDot3 : Feature<"dot3-insts">;
def HasDot4 : Feature<"dot4-insts">;
def HasDot5 : Feature<"dot5-insts">;
def HasDot6 : Feature<"dot6-insts">;
def HasDot7 : Feature<"dot7-insts">;
def HasDot8 : Feature<"dot8-insts">;
def HasDot9 : Feature<"dot9-insts">;
def HasDpp : Feature<"dpp">;
def HasFp8Conversion : Feature<"fp8-conversion-insts">;
def HasFp8 : Feature<"fp8-insts">;
def HasGfx103 : Feature<"gfx10-3-insts">;
def HasGfx10 : Feature<"gfx10-insts">;
def HasGfx11 : Feature<"gfx11-insts">;
def HasGfx12 : Feature<"gfx12-insts">;
def HasGfx8 : Feature<"gfx8-insts">;
def HasGfx9 : Feature<"gfx9-insts">;
def HasGfx90a : Feature<"gfx90a-insts">;
def HasGfx940 : Feature<"gfx940-insts">;
def HasGfx950 : Feature<"gfx950-insts">;
def HasLerp : Feature<"lerp-inst">;
def HasMai : Feature<"mai-insts">;
def HasQsad : Feature<"qsad-insts">;
def HasSMemrealtime : Feature<"s-memrealtime">;
def HasSMemtime : Feature<"s-memtime-inst">;
def HasSad : Feature<"sad-insts">;
def HasXf32 : Feature<"xf32-insts">;

// Those of gfx950 that no instruction here belongs to.
defvar Cdna4Names = ["ashr-pk-insts", "bf8-cvt-scale-insts", "bitop3-insts", "dot13-insts",
                     "f16bf16-to-fp6bf6-cvt-scale-insts", "f32-to-f16bf16-cvt-sr-insts", "fp4-cvt-scale-insts",
                     "fp6bf6-cvt-scale-insts", "fp8-cvt-scale-insts", "permlane16-swap", "permlane32-swap", "prng-inst"];
foreach i = !range(Cdna4Names) in def HasCdna4Group # i : Feature<Cdna4Names[i]>;
defvar Cdna4Groups = !foreach(i, !range(Cdna4Names), !cast<Feature>("HasCdna4Group" # i));

def HasScalarFloat : Feature<"salu-float">;
def HasPackedF32 : Feature<"packed-fp32-ops">;
def HasKernargPreload : Feature<"kernarg-preload">;
def HasMoreVgprs : Feature<"allocate1_5xvgprs">;
def HasUserSgprBug : Feature<"user-sgpr-init16-bug">;
def HasIgnoredTrap : Feature<"priv-enabled-trap2-nop-bug">;
def HasTransUseHazard : Feature<"valu-trans-use-hazard">;

// Modes.
def Wavefront32 : Feature<"wavefrontsize32">;
def Wave64 : Feature<"wavefrontsize64">;
def Wave32 : Condition<(none_of Wave64), "wave32">;
def CuMode : Feature<"cumode">;
def ThreadGroupSplit : Feature<"tgsplit">;
def Xnack : Feature<"xnack">;
def SramEcc : Feature<"sramecc">;

// Generations: each processor is of exactly one, which decides the encodings.
def GFX9 : Feature<"gfx9">;
def GFX11 : Feature<"gfx11">;
def GFX12 : Feature<"gfx12">;
def RDNA : Condition<(any_of GFX11, GFX12), "gfx11 or later">;
def BeforeGFX12 : Condition<(none_of GFX12), "a processor before gfx12">;

// `machine` is its number in the flags of an ELF file.
class Gpu<int machine, list<Feature> features> : Processor<NAME, features> {
  int Machine = machine;
}
def : Export<"Gpu", ["Name", "Machine"]>;

defvar Everywhere = [
  Has16Bit, HasAtomicFaddRtn, HasCi, HasCube, HasCvtPknormVop2, HasDl, HasDot10, HasDot7, HasDpp, HasGfx8, HasGfx9,
  HasLerp, HasQsad, HasSad];
defvar Cdna3 = Everywhere # [GFX9, Wave64, HasPackedF32, HasKernargPreload,
  HasAtomicBufferGlobalPkAddF16, HasAtomicDsPkAdd16, HasAtomicFlatPkAdd16, HasAtomicFminFmaxGlobalF64,
  HasAtomicGlobalPkAddBf16, HasDot1, HasDot2, HasDot3, HasDot4, HasDot5, HasDot6, HasFp8Conversion, HasFp8,
  HasGfx90a, HasGfx940, HasMai, HasSMemrealtime, HasSMemtime];
defvar Rdna3 = Everywhere # [GFX11, Wavefront32,
  HasAtomicFminFmaxGlobalF32, HasDot12, HasDot5, HasDot8, HasDot9, HasGfx103, HasGfx10, HasGfx11];
defvar Rdna4 = Everywhere # [GFX12, Wavefront32, HasScalarFloat, HasMoreVgprs,
  HasAtomicBufferGlobalPkAddF16, HasAtomicBufferPkAddBf16, HasAtomicDsPkAdd16, HasAtomicFlatPkAdd16,
  HasAtomicFminFmaxGlobalF32, HasAtomicGlobalPkAddBf16, HasDot11, HasDot12, HasDot8, HasDot9, HasFp8Conversion,
  HasGfx103, HasGfx10, HasGfx11, HasGfx12];

def gfx942 : Gpu<0x4c, Cdna3 # [HasXf32]>;
def gfx950 : Gpu<0x4f, Cdna3 # Cdna4Groups # [HasGfx950, HasAtomicBufferPkAddBf16, HasDot12]>;
def gfx1100 : Gpu<0x41, Rdna3 # [HasTransUseHazard, HasIgnoredTrap, HasMoreVgprs, HasUserSgprBug]>;
def gfx1101 : Gpu<0x46, Rdna3 # [HasTransUseHazard, HasIgnoredTrap, HasMoreVgprs]>;
def gfx1102 : Gpu<0x47, Rdna3 # [HasTransUseHazard, HasIgnoredTrap, HasUserSgprBug]>;
def gfx1103 : Gpu<0x44, Rdna3 # [HasTransUseHazard, HasIgnoredTrap]>;
def gfx1150 : Gpu<0x43, Rdna3 # [HasScalarFloat]>;
def gfx1151 : Gpu<0x4a, Rdna3 # [HasScalarFloat, HasMoreVgprs]>;
def gfx1200 : Gpu<0x48, Rdna4>;
def gfx1201 : Gpu<0x4e, Rdna4>;
