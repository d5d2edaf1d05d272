// Calling conventions: where arguments and results go, and what a callee preserves.

class InSgprs<int from, int to> : CCAssignToReg<RegisterRange<SGPR, from, to>>;
class InVgprs<int from, int to> : CCAssignToReg<RegisterRange<VGPR, from, to>>;
defvar OnStack = CCAssignToStack<4>;

// Hidden inputs take v31, and those of s4 to s15 that the callee's attributes do not give up.
def CC_Function : CallingConv<[CCIfByVal<OnStack>, CCIfInReg<InSgprs<0, 29>>, InVgprs<0, 30>, OnStack]>;
def RetCC_Function : CallingConv<[InVgprs<0, 31>]>;

def CC_Gfx : CallingConv<[CCIfByVal<OnStack>, CCIfInReg<InSgprs<4, 29>>, CCIfNotInReg<InVgprs<0, 31>>, OnStack]>;
def RetCC_Gfx : CallingConv<[CCIfNotInReg<InVgprs<0, 135>>]>;

// A kernel's arguments are in memory, and it has no result.
def CC_Kernel : CallingConv<[]>;

// Eight of every sixteen, so that a function with few registers has some of each kind.
defvar PreservedVectors = !foreach(from, !range(40, 256, 16), RegisterRange<VGPR, from, !add(from, 7)>)
                          # [RegisterRange<AGPR, 32, 255>];
defvar PreservedInFunctions = [RegisterRange<SGPR, 30, 39>, RegisterRange<SGPR, 48, 55>, RegisterRange<SGPR, 64, 71>,
                               RegisterRange<SGPR, 80, 87>, RegisterRange<SGPR, 96, 105>] # PreservedVectors;

let IsKernel = true in
def : Convention<[AmdgpuKernel_CC, SpirKernel_CC], CC_Kernel, CC_Kernel>;

let Preserved = PreservedInFunctions, HasHiddenInputs = true in {
  let AllowsTailCalls = true in def : Convention<[C_CC, Fast_CC], CC_Function, RetCC_Function>;
  def : Convention<[Cold_CC], CC_Function, RetCC_Function>;
}

let Preserved = [RegisterRange<SGPR, 4, 33>, RegisterRange<SGPR, 64, 105>] # PreservedVectors, AllowsTailCalls = true in
def : Convention<[AmdgpuGfx_CC], CC_Gfx, RetCC_Gfx>;

def : Intrinsic<"llvm.va_start", va_start>;
def : Intrinsic<"llvm.va_copy", va_copy>;
def : Intrinsic<"llvm.va_end", hint>;
