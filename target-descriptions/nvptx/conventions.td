// Calling conventions. Every parameter and result is a named variable in the `.param` space.

// What is not a plain scalar is an array of bytes, half and bfloat included.
defvar AsBytes = CCAssignToByteSlot<128>;
defvar WideScalars = [CCIfType<[i32], CCAssignToScalarSlot>,
                      CCIfIntegerUpTo<64, CCPromoteToType<i64>>,
                      CCIfType<[i64, f32, f64, ptr], CCAssignToScalarSlot>,
                      AsBytes];

// The driver lays a kernel's parameters out like a struct, so each integer takes the least size that holds it.
def CC_Kernel : CallingConv<[
  CCIfByVal<AsBytes>,
  CCIfIntegerUpTo<8, CCPromoteToType<i8>>,
  CCIfType<[i8], CCAssignToScalarSlot>,
  CCIfIntegerUpTo<16, CCPromoteToType<i16>>,
  CCIfType<[i16], CCAssignToScalarSlot>,
  CCIfIntegerUpTo<32, CCPromoteToType<i32>>] # WideScalars>;

def CC_Device : CallingConv<[CCIfByVal<AsBytes>, CCIfIntegerUpTo<32, CCPromoteToType<i32>>] # WideScalars>;
def CC_NoResult : CallingConv<[]>;

let IsKernel = true in
def : Convention<[PtxKernel_CC], CC_Kernel, CC_NoResult>;
def : Convention<[C_CC, Fast_CC, Cold_CC, PtxDevice_CC, SpirFunc_CC], CC_Device, CC_Device>;
