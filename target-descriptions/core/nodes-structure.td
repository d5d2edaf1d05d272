// Generic nodes that give a function its shape: leaves, control flow, calls, vectors and aggregates.
// `codegen-core/src/ir/node.rs` says what each keeps beside its operands.

// A node that the engine checks and lowers by itself.
class EngineNode<list<SDNodeProperty> properties = []> : SDNode<NoOperands, properties # [Variadic]>;

def LeafProfile : SDTypeProfile<(outs ValueT), (ins)>;

// A scalar or packed vector of at most 64 bits. In a pattern, `imm:$c` matches one.
def imm : SDNode<LeafProfile, [Leaf]>;
def undef : SDNode<LeafProfile, [Leaf]>;
// The address of a function or variable.
def symbol : SDNode<LeafProfile, [Leaf]>;
// The address of a named area that belongs to the function: a parameter, a result or a stack object.
def slot : SDNode<LeafProfile, [Leaf]>;
def wide_constant : EngineNode<[Leaf]>;
def zero_constant : EngineNode<[Leaf]>;
def bytes_constant : EngineNode<[Leaf]>;
def aggregate_constant : EngineNode<[Leaf]>;
// A register that `assign` writes, once the function has left SSA form.
def variable : EngineNode<[Leaf]>;
def argument : EngineNode<[Leaf]>;
// A further result of the instruction before it.
def result : EngineNode<[Leaf]>;
// The pieces of a value whose type is not legal. It exists only during legalization.
def bundle : EngineNode<[Leaf]>;

def phi : EngineNode;
def br : SDNode<NoOperands, [Terminator]>;
def brcond : SDNode<SDTypeProfile<(outs), (ins i1:$condition)>, [Terminator]>;
def switch : EngineNode<[Terminator]>;
def ret : SDNode<NoOperands, [Terminator, Variadic]>;
def unreachable : SDNode<NoOperands, [Terminator]>;
defm trap : IntrinsicNode<"trap", NoOperands, [SideEffects]>;
defm debugtrap : IntrinsicNode<"debugtrap", NoOperands, [SideEffects]>;

defvar Unknown = [MayLoad, MayStore, SideEffects, Convergent];
def call : EngineNode<Unknown>;
// They enclose a lowered call with the accesses to its slots.
def call_begin : EngineNode<Unknown>;
def call_end : EngineNode<Unknown>;
def inline_asm : EngineNode<Unknown>;
def va_arg : EngineNode<Unknown>;
// A target that has variadic functions maps the intrinsics of these names to them.
def va_start : SDNode<SDTypeProfile<(outs), (ins ptr:$list)>, Unknown>;
def va_copy : SDNode<SDTypeProfile<(outs), (ins ptr:$to, ptr:$from)>, Unknown>;

// For a target with banks. Both need no instruction. `subregister` is the units of `a` from the constant `index` on, as
// any type: it also serves as a free `bitcast`, `trunc` or extension with arbitrary bits.
def subregister : SDNode<SDTypeProfile<(outs RegisterT), (ins RegisterU:$a, i32:$index)>>;
def register_tuple : SDNode<SDTypeProfile<(outs RegisterT), (ins RegisterU:$first)>, [Variadic]>;
// The register with the constant `number`, which must not change while the function's own code runs.
def read_register : SDNode<SDTypeProfile<(outs IntT), (ins i32:$number)>>;
// Its operand, in a register of each lane, which therefore keeps it when it leaves a loop before the others.
def last_value : EngineNode<[Divergent]>;
// What the function is given, and a call or inline assembly, once their values have been assigned to registers.
def entry : EngineNode<[SideEffects]>;
def pinned : EngineNode<Unknown>;

// A promise or a marker that code generation does without.
def hint : EngineNode;
foreach name = ["assume", "donothing", "sideeffect", "lifetime.start", "lifetime.end", "invariant.end", "prefetch",
                "experimental.noalias.scope.decl", "dbg.value", "dbg.declare", "dbg.label", "dbg.assign",
                "var.annotation", "pseudoprobe", "fake.use"] in
  def : Intrinsic<"llvm." # name, hint>;

def ValueUnary : SDTypeProfile<(outs ValueT), (ins ValueT:$a)>;
def freeze : SDNode<ValueUnary, [Lanewise]>;
// A target selects these two for each legal type. `copy` also makes a register of a constant or a symbol.
def copy : SDNode<ValueUnary>;
def assign : SDNode<SDTypeProfile<(outs), (ins ValueT:$variable, ValueT:$a)>, [SideEffects]>;
// `a`, which is known to have no ones outside the constant `b`.
def within_mask : SDNode<IntBinary>;
// Its first operand.
def identity : SDNode<ValueUnary, [Variadic]>;
foreach name = ["expect", "expect.with.probability", "annotation", "ptr.annotation", "launder.invariant.group",
                "strip.invariant.group", "ssa.copy", "arithmetic.fence"] in
  def : Intrinsic<"llvm." # name, identity>;

def select : SDNode<SDTypeProfile<(outs ValueT), (ins i1:$condition, ValueT:$a, ValueT:$b)>, [Lanewise]>;
def setcc : SDNode<SDTypeProfile<(outs i1), (ins ValueT:$a, ValueT:$b, CondCode:$cc)>, [Lanewise]>;
// Compares both lanes of two-lane vectors. The legalizer forms it only where it is legal.
def setcc_pair : SDNode<SDTypeProfile<(outs i1, i1), (ins VectorT:$a, VectorT:$b, CondCode:$cc)>>;
def bitcast : SDNode<SDTypeProfile<(outs ValueT), (ins ValueU:$a)>>;

def build_vector : SDNode<SDTypeProfile<(outs VectorT), (ins ValueT:$first)>, [Variadic]>;
def extract_element : SDNode<SDTypeProfile<(outs ValueT), (ins VectorT:$vector, AnyInt:$index)>>;
def insert_element : SDNode<SDTypeProfile<(outs VectorT), (ins VectorT:$vector, ValueT:$element, AnyInt:$index)>>;
def shuffle : EngineNode;
def build_aggregate : EngineNode;
def extract_value : EngineNode;
def insert_value : EngineNode;

// Each folds the lanes of its last operand in order. Those of `fadd` and `fmul` start from their first operand.
foreach name = ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax", "fadd", "fmul", "fmin", "fmax",
                "fminimum", "fmaximum"] in
  defm reduce_ # name : IntrinsicNode<"vector.reduce." # name, NoOperands, [Variadic]>;
