// How many waves fit on a processor.

// The resources of one SIMD. The first row whose predicates hold is taken.
class RegisterFile<list<Predicate> requires, int vectors, int granule> {
  list<Predicate> Requires = requires;
  int Vectors = vectors; // The VGPRs and AGPRs that its waves share.
  int Granule = granule; // A wave gets a multiple of this many.
  int MaxWaves = 16;
  int ScalarsPerWave = 106;
  int Scalars = 0;      // The SGPRs that its waves share, or 0 if each wave has its own.
  int ExtraScalars = 0; // What a wave takes of those for VCC and the like.
}
def : Export<"RegisterFile", ["Requires", "Vectors", "Granule", "MaxWaves", "ScalarsPerWave", "Scalars", "ExtraScalars"]>;

let MaxWaves = 8, ScalarsPerWave = 102, Scalars = 800, ExtraScalars = 6 in
def CdnaFile : RegisterFile<[GFX9], 512, 8>;
def LargeFile32 : RegisterFile<[HasMoreVgprs, Wave32], 1536, 24>;
def LargeFile64 : RegisterFile<[HasMoreVgprs, Wave64], 768, 12>;
def SmallFile32 : RegisterFile<[Wave32], 1024, 16>;
def SmallFile64 : RegisterFile<[Wave64], 512, 8>;

// The SIMDs over which a workgroup is spread, and the bytes of LDS that they share. The first row that holds is taken.
class WorkgroupHost<list<Predicate> requires, int simds, int lds> {
  list<Predicate> Requires = requires;
  int Simds = simds;
  int Lds = lds;
}
def : Export<"WorkgroupHost", ["Requires", "Simds", "Lds"]>;

def Cdna4ComputeUnit : WorkgroupHost<[HasGfx950], 4, 163840>;
def CdnaComputeUnit : WorkgroupHost<[GFX9], 4, 65536>;
def RdnaComputeUnit : WorkgroupHost<[CuMode], 2, 65536>;
def WorkgroupProcessor : WorkgroupHost<[], 4, 131072>;
