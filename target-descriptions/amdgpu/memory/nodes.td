// The nodes of LLVM's `AMDGPUISD` enum that touch memory, in its order.

def AnyRegister : TypeList<Values # Tuples>;

// A raw buffer's descriptor, an offset for each lane, one for the wave, and a constant cache policy. Outside the
// descriptor's range a load gives 0 and a store does nothing.
class BufferNode<string primitive, dag results, dag data, list<SDNodeProperty> properties>
    : NodeWith<results, !con(data, (ins AnyRegister:$resource, i32:$offset, i32:$scalar, i32:$policy)), properties # [InWords]>,
      IsPrimitive<primitive> {
  let UniformOperands = [!size(data), !add(!size(data), 2)];
}
class BufferLoadNode<TypeSet type, int count = 0> : BufferNode<!tolower(NAME), (outs type), (ins), [MayLoad]> {
  let ResultBits = count;
}
class BufferStoreNode<TypeSet type> : BufferNode<!tolower(NAME), (outs), (ins type:$value), [MayStore]>;
class BufferUpdateNode<dag data = (ins RegisterT:$value)>
    : BufferNode<!tolower(NAME), (outs RegisterT), data, [MayLoad, MayStore, Divergent]>;

// `old`, with what `loads` gives in the 16 bits from `start`.
class HalfLoadNode<SDNode loads, int start>
    : NodeWith<(outs i32), (ins iPTR:$p, i32:$old), [MayLoad, HasAccess]>,
      Means<[(or (and $old, !srl(0xffff0000, start)), (shl (i32 (zext (i16 (loads:$self $p)))), start))]>;

class UnmadeNode<string reason> : ReservedNode<reason, [MayLoad, MayStore]>;
class FormattedNode : UnmadeNode<"only graphics converts as it accesses a buffer">;
class ScalarBufferNode : UnmadeNode<"only graphics keeps constants in buffers">;

def FIRST_MEM_OPCODE_NUMBER : MarkerNode<[MayLoad]>;
def LOAD_D16_HI : HalfLoadNode<load, 16>;
def LOAD_D16_LO : HalfLoadNode<load, 0>;
def LOAD_D16_HI_I8 : HalfLoadNode<sextload, 16>;
def LOAD_D16_HI_U8 : HalfLoadNode<load, 16>;
def LOAD_D16_LO_I8 : HalfLoadNode<sextload, 0>;
def LOAD_D16_LO_U8 : HalfLoadNode<load, 0>;
def STORE_MSKOR : R600Node<[MayStore]>;
def LOAD_CONSTANT : RetiredNode<[MayLoad]>;
foreach name = ["STORE_FORMAT", "STORE_FORMAT_D16", "LOAD_FORMAT", "LOAD_FORMAT_D16"] in def TBUFFER_ # name : FormattedNode;
def DS_ORDERED_COUNT : UnmadeNode<"HSA gives a kernel no GDS">;
// `atomic_cas`, with the new value and then the expected one in one register.
def ATOMIC_CMP_SWAP : NodeWith<(outs IntT), (ins iPTR:$p, AnyRegister:$pair), [MayLoad, MayStore, HasAccess, Divergent]>,
                      IsPrimitive<"compare_and_swap">;
def ATOMIC_LOAD_FMIN : RetiredNode<[MayLoad, MayStore]>;
def ATOMIC_LOAD_FMAX : RetiredNode<[MayLoad, MayStore]>;

def BUFFER_LOAD : BufferLoadNode<RegisterT>;
def BUFFER_LOAD_UBYTE : BufferLoadNode<i32, 8>;
def BUFFER_LOAD_USHORT : BufferLoadNode<i32, 16>;
def BUFFER_LOAD_BYTE : BufferLoadNode<i32>;
def BUFFER_LOAD_SHORT : BufferLoadNode<i32>;
foreach name = ["", "_TFE", "_D16"] in def BUFFER_LOAD_FORMAT # name : FormattedNode;
foreach name = ["", "_BYTE", "_UBYTE", "_SHORT", "_USHORT"] in def SBUFFER_LOAD # name : ScalarBufferNode;
def BUFFER_STORE : BufferStoreNode<RegisterT>;
def BUFFER_STORE_BYTE : BufferStoreNode<i32>;
def BUFFER_STORE_SHORT : BufferStoreNode<i32>;
foreach name = ["", "_D16"] in def BUFFER_STORE_FORMAT # name : FormattedNode;
foreach name = ["SWAP", "ADD", "SUB", "SMIN", "UMIN", "SMAX", "UMAX", "AND", "OR", "XOR", "INC", "DEC"] in
  def BUFFER_ATOMIC_ # name : BufferUpdateNode;
def BUFFER_ATOMIC_CMPSWAP : BufferUpdateNode<(ins RegisterT:$new, RegisterT:$expected)>;
def BUFFER_ATOMIC_CSUB : BufferUpdateNode;
def BUFFER_ATOMIC_FADD : BufferUpdateNode;
def BUFFER_ATOMIC_FADD_BF16 : RetiredNode<[MayLoad, MayStore]>;
foreach name = ["FMIN", "FMAX", "COND_SUB_U32"] in def BUFFER_ATOMIC_ # name : BufferUpdateNode;
def LAST_AMDGPU_ISD_NUMBER : MarkerNode<[MayLoad]>;

// `BUFFER_ATOMIC_CMPSWAP` with both its values in one register, whose low half gets the old value.
def buffer_swap_pair : BufferUpdateNode;
