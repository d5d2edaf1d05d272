// What has no code.

def : OptionalFeatures<[AnyVersion, PTX92]>;

def : Refuse<[fexp, fexp10, flog, flog10, fpow], [], "it needs a function of libdevice">;
def : Refuse<[fexp2, flog2, fsin, fcos, ftanh], [f64], "it needs a function of libdevice">;
def : Refuse<[flog2, fsin, fcos], [f32], "without the flag `afn` it needs a function of libdevice">;
def : Refuse<[ftanh], [f32], "without the flag `afn`, sm_75 and ptx70 it needs a function of libdevice">;
def : Refuse<[fpowi], [], "the exponent must be a constant of 32 bits">;

def LacksWideExchange : Condition<(none_of (all_of SM90, NeedsPTX84)), "less than sm_90 or ptx84">;
def : Refuse<[atomic_cas_pair], [], "an atomic access to 16 bytes needs sm_90 and ptx84">, Requires<[LacksWideExchange]>;
def LacksParameterCasts : Condition<(none_of NeedsPTX77), "less than ptx77">;
def : Refuse<[to_generic, from_generic], [], "a generic address of a parameter needs ptx77">,
      Requires<[LacksParameterCasts]>;
