// What has no code.

def : OptionalFeatures<[Wave64]>;
def : EngineWay<OnlyAsOperand, [amd_splat]>;

defvar NeedsMathLibrary = "it needs a function of the device's math library";
def : Refuse<[fexp, fexp2, fexp10, flog, flog2, flog10, fpow, fpowi, fsin, fcos], [f64], NeedsMathLibrary>;
def : Refuse<[ftanh], [], NeedsMathLibrary>;
def : Refuse<[atomic_cas_pair], [], "no instruction accesses 16 bytes atomically">;
