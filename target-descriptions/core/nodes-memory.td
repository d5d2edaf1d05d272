// Generic nodes for addresses and memory.

def alloca : EngineNode<[SideEffects]>;
def getelementptr : EngineNode;
def ptrtoint : EngineNode<[Lanewise]>;
def inttoptr : EngineNode<[Lanewise]>;
def addrspacecast : EngineNode<[Lanewise]>;
defm ptrmask : IntrinsicNode<"ptrmask", SDTypeProfile<(outs ptr), (ins ptr:$p, AnyInt:$mask)>, [Lanewise]>;

// What `addrspacecast` becomes once addresses are flat. `space` is the number of the other address space.
def AddressT : TypeVar<[i32, i64]>;
def AddressU : TypeVar<[i32, i64]>;
def SpaceCast : SDTypeProfile<(outs AddressT), (ins AddressU:$p, i32:$space)>;
def to_generic : SDNode<SpaceCast>;
def from_generic : SDNode<SpaceCast>;

// After legalization an integer may be wider than `access_bits`. A load fills the rest with zeros, `sextload` fills it
// with the sign, and a store leaves it out.
def LoadProfile : SDTypeProfile<(outs RegisterT), (ins iPTR:$p)>;
def load : SDNode<LoadProfile, [MayLoad, HasAccess]>;
def sextload : SDNode<LoadProfile, [MayLoad, HasAccess]>;
def store : SDNode<SDTypeProfile<(outs), (ins iPTR:$p, RegisterT:$value)>, [MayStore, HasAccess]>;

// One access to that many adjacent elements.
foreach count = [2, 3, 4, 8] in {
  defvar types = !listsplat(ValueT, count);
  defvar names = !foreach(i, !range(count), "v" # i);
  def load # count : SDNode<SDTypeProfile<!dag(outs, types, ?), (ins iPTR:$p)>, [MayLoad, HasAccess]>;
  def store # count : SDNode<SDTypeProfile<(outs), !con((ins iPTR:$p), !dag(ins, types, names))>,
                             [MayStore, HasAccess]>;
}

// One access to two elements, each a constant number of bytes from `p`. The load's result holds both.
def load_apart : SDNode<SDTypeProfile<(outs RegisterT), (ins iPTR:$p, i32:$first, i32:$second)>, [MayLoad, HasAccess]>;
def store_apart : SDNode<SDTypeProfile<(outs), (ins iPTR:$p, i32:$first, i32:$second, ValueT:$a, ValueU:$b)>,
                         [MayStore, HasAccess]>;

// For intrinsics that are a `load` with a fact. Their operands are the address and its alignment.
def invariant_load : EngineNode<[MayLoad]>;
def uniform_load : EngineNode<[MayLoad]>;

defm memcpy : IntrinsicNode<"memcpy", NoOperands, [MayLoad, MayStore, Variadic]>;
defm memmove : IntrinsicNode<"memmove", NoOperands, [MayLoad, MayStore, Variadic]>;
defm memset : IntrinsicNode<"memset", NoOperands, [MayStore, Variadic]>;
def : Intrinsic<"llvm.memcpy.inline", memcpy>;
def : Intrinsic<"llvm.memset.inline", memset>;

defvar Atomic = [MayLoad, MayStore, HasAccess];
def fence : SDNode<NoOperands, Atomic>;

// Each is the `atomicrmw` operation of that name, and gives the old value.
def AtomicProfile : SDTypeProfile<(outs ValueT), (ins iPTR:$p, ValueT:$value)>;
foreach name = ["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax",
                "fmin", "fmaximum", "fminimum", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"] in
  def atomic_ # name : SDNode<AtomicProfile, Atomic>;

// LLVM's form, which gives a struct. It becomes `atomic_cas`, which gives the old value alone.
def cmpxchg : EngineNode<Atomic>;
def atomic_cas : SDNode<SDTypeProfile<(outs IntT), (ins iPTR:$p, IntT:$expected, IntT:$new)>, Atomic>;
// The same on an integer in two halves, the low one first.
def atomic_cas_pair : SDNode<SDTypeProfile<(outs IntT, IntT), (ins iPTR:$p, IntT:$expected_low, IntT:$expected_high,
                                                                   IntT:$new_low, IntT:$new_high)>, Atomic>;
