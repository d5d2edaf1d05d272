// Loads and stores through a raw buffer's descriptor, and the intrinsics for them and for the updates.

foreach prefix = ["raw.buffer.", "raw.ptr.buffer."] in {
  def : Intrinsic<"llvm.amdgcn." # prefix # "load", BUFFER_LOAD>;
  def : Intrinsic<"llvm.amdgcn." # prefix # "store", BUFFER_STORE>;
  foreach name = ["swap", "add", "sub", "smin", "umin", "smax", "umax", "and", "or", "xor", "inc", "dec", "cmpswap", "fadd",
                  "fmin", "fmax"] in
    def : Intrinsic<"llvm.amdgcn." # prefix # "atomic." # name, !cast<SDNode>("BUFFER_ATOMIC_" # !toupper(name))>;
  def : Intrinsic<"llvm.amdgcn." # prefix # "atomic.sub.clamp.u32", BUFFER_ATOMIC_CSUB>;
  def : Intrinsic<"llvm.amdgcn." # prefix # "atomic.cond.sub.u32", BUFFER_ATOMIC_COND_SUB_U32>;
}

// The base has 48 bits, and shares its second word with the stride.
def make_buffer : NodeWith<(outs AnyRegister), (ins iPTR:$base, i16:$stride, AnyInt:$size, i32:$flags), [InWords]>,
                  IsPrimitive<"make_buffer">;
def : Intrinsic<"llvm.amdgcn.make.buffer.rsrc", make_buffer>;
class Descriptor<ValueType size, dag low_size>
    : Expand<(tuple4 (make_buffer i64:$base, $stride, size:$size, $flags)),
             (register_tuple (i32 (trunc $base)),
                             (or (and (i32 (subregister $base, 1)), 0xffff), (shl (zext $stride), 16)), low_size, $flags)>;
def : Descriptor<i64, (trunc $size)>;
def : Descriptor<i32, (value $size)>;

class BufferLoad<string old, int number, Operand kind, SDNode node>
    : BufferAccess<LoadPolicy, ["load_" # old, !tolower(!substr(NAME, 7)), !tolower(!substr(NAME, 7))],
                   [number, number, number], (outs kind:$d), (ins), (node)>;
def BUFFER_LOAD_U8 : BufferLoad<"ubyte", 16, VgprI32, BUFFER_LOAD_UBYTE>;
def BUFFER_LOAD_I8 : BufferLoad<"sbyte", 17, VgprI32, BUFFER_LOAD_BYTE>;
def BUFFER_LOAD_U16 : BufferLoad<"ushort", 18, VgprI32, BUFFER_LOAD_USHORT>;
def BUFFER_LOAD_I16 : BufferLoad<"sshort", 19, VgprI32, BUFFER_LOAD_SHORT>;
def BUFFER_LOAD_B32 : BufferLoad<"dword", 20, VgprB32, BUFFER_LOAD>;
def BUFFER_LOAD_B64 : BufferLoad<"dwordx2", 21, VgprB64, BUFFER_LOAD>;
def BUFFER_LOAD_B96 : BufferLoad<"dwordx3", 22, VgprB96, BUFFER_LOAD>;
def BUFFER_LOAD_B128 : BufferLoad<"dwordx4", 23, VgprB128, BUFFER_LOAD>;

class BufferStore<string old, list<int> numbers, Operand kind, SDNode node>
    : BufferAccess<StorePolicy, ["store_" # old, !tolower(!substr(NAME, 7)), !tolower(!substr(NAME, 7))],
                   numbers[0, 1, 1], (outs), (ins kind:$v), (node $v)>;
def BUFFER_STORE_B8 : BufferStore<"byte", [24, 24], VgprI32, BUFFER_STORE_BYTE>;
def BUFFER_STORE_B16 : BufferStore<"short", [26, 25], VgprI32, BUFFER_STORE_SHORT>;
def BUFFER_STORE_B32 : BufferStore<"dword", [28, 26], VgprB32, BUFFER_STORE>;
def BUFFER_STORE_B64 : BufferStore<"dwordx2", [29, 27], VgprB64, BUFFER_STORE>;
def BUFFER_STORE_B96 : BufferStore<"dwordx3", [30, 28], VgprB96, BUFFER_STORE>;
def BUFFER_STORE_B128 : BufferStore<"dwordx4", [31, 29], VgprB128, BUFFER_STORE>;

//===--- Values of less than a word ---===//

class AtBuffer<dag start> {
  dag Dag = !con(start, !setdagop((ins $resource, $offset, $scalar, $policy), !getdagop(start)));
  dag Pattern = !con(start, !setdagop((ins tuple4:$resource, $offset, $scalar, $policy), !getdagop(start)));
}
defvar AnyBufferLoad = AtBuffer<(BUFFER_LOAD)>.Pattern;
defvar ShortFromBuffer = (i16 (trunc AtBuffer<(BUFFER_LOAD_USHORT)>.Dag));
def : Expand<(i8 AnyBufferLoad), (trunc AtBuffer<(BUFFER_LOAD_UBYTE)>.Dag)>;
def : Expand<(i16 AnyBufferLoad), ShortFromBuffer>;
def : Expand<AtBuffer<(BUFFER_STORE i8:$a)>.Pattern, AtBuffer<(BUFFER_STORE_BYTE (zext $a))>.Dag>;
def : Expand<AtBuffer<(BUFFER_STORE i16:$a)>.Pattern, AtBuffer<(BUFFER_STORE_SHORT (subregister $a, 0))>.Dag>;
foreach type = [f16, bf16] in {
  def : Expand<(type AnyBufferLoad), (bitcast ShortFromBuffer)>;
  def : Expand<AtBuffer<(BUFFER_STORE type:$a)>.Pattern, AtBuffer<(BUFFER_STORE_SHORT (subregister $a, 0))>.Dag>;
}

def : Pat<(sext_inreg AtBuffer<(BUFFER_LOAD_UBYTE)>.Pattern, 8), AtBuffer<(BUFFER_LOAD_BYTE)>.Dag>;
def : Pat<(sext_inreg AtBuffer<(BUFFER_LOAD_USHORT)>.Pattern, 16), AtBuffer<(BUFFER_LOAD_SHORT)>.Dag>;
