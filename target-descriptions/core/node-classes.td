// Nodes: the operations of the IR.

def outs;
def ins;

// The types of a node's results and operands. A meaning refers to the operands by the names given here.
class SDTypeProfile<dag results, dag operands> {
  dag Results = results;
  dag Operands = operands;
}

// What passes and rules may assume of a node.
class SDNodeProperty;
def Commutative : SDNodeProperty; // The first two operands may be swapped.
def Lanewise : SDNodeProperty;    // It also takes vectors, and works on each lane by itself.
def Variadic : SDNodeProperty;    // It may have results and operands beyond those of its profile.
def Leaf : SDNodeProperty;        // A constant or a name: it stands in no block.
def Terminator : SDNodeProperty;
def MayTrap : SDNodeProperty;     // It must not run where the source would not have run it.
def MayLoad : SDNodeProperty;
def MayStore : SDNodeProperty;
def HasAccess : SDNodeProperty;   // Its first operand, if any, is an address, and the memory facts apply to it.
def SideEffects : SDNodeProperty;
def Convergent : SDNodeProperty;  // It must not cross control flow.
def Divergent : SDNodeProperty;   // Lanes may get different results from equal operands.
def Uniform : SDNodeProperty;     // All active lanes get the same results, whatever the operands.
def WritesNothing : SDNodeProperty; // It is `MayStore` only to keep accesses on their side of it.
// For a target with banks. A result or operand whose type is not legal becomes the integer or the tuple of its size.
def InWords : SDNodeProperty;
// It is done once for each 32 bits of its result, and of the operands that share the result's type variable.
def Wordwise : SDNodeProperty;

// An operation. Patterns and meanings are dags of these.
class SDNode<SDTypeProfile profile, list<SDNodeProperty> properties = []> {
  SDTypeProfile Profile = profile;
  list<SDNodeProperty> Properties = properties;

  // A dag for each result, over the operands' names. It is also the node's expansion: that of a generic node wherever
  // it is not legal, and that of a target's node if no rule selects it.
  list<dag> Meaning = [];
  // A generic node without a meaning is a primitive. A target's node says which primitive it is, or why it has none.
  string Primitive = "";
  string Opaque = "";
  // For a node that only approximates its meaning: the documented bound of the error.
  string ErrorBound = "";

  // If not 0, the result has at most this many significant bits.
  int ResultBits = 0;
  // The positions of operands that must be equal in all lanes. Where they may differ, it runs once for each value.
  list<int> UniformOperands = [];
}

// Sets the `Meaning` of the node that it is listed after.
class Means<list<dag> results> {
  list<dag> Meaning = results;
}

// Calls of the function `name`, with or without type suffixes, become `node`.
class Intrinsic<string name, SDNode node, list<Member> extra = []> {
  string Name = name;
  SDNode Node = node;
  // The number of last arguments that the node does without.
  int Dropped = 0;
  // Operands that the name implies. They follow the arguments.
  list<Member> Extra = extra;
}

// A node that is `llvm.NAME`.
multiclass IntrinsicNode<string name, SDTypeProfile profile, list<SDNodeProperty> properties, list<dag> meaning = [],
                         int dropped = 0> {
  def NAME : SDNode<profile, properties>, Means<meaning>;
  let Dropped = dropped in def _intrinsic : Intrinsic<"llvm." # name, !cast<SDNode>(NAME)>;
}

def NoOperands : SDTypeProfile<(outs), (ins)>;
def IntUnary : SDTypeProfile<(outs IntT), (ins IntT:$a)>;
def IntBinary : SDTypeProfile<(outs IntT), (ins IntT:$a, IntT:$b)>;
def IntTernary : SDTypeProfile<(outs IntT), (ins IntT:$a, IntT:$b, IntT:$c)>;
def FloatUnary : SDTypeProfile<(outs FloatT), (ins FloatT:$a)>;
def FloatBinary : SDTypeProfile<(outs FloatT), (ins FloatT:$a, FloatT:$b)>;
def FloatTernary : SDTypeProfile<(outs FloatT), (ins FloatT:$a, FloatT:$b, FloatT:$c)>;
def IntToInt : SDTypeProfile<(outs IntT), (ins IntU:$a)>;
def IntToFloat : SDTypeProfile<(outs FloatT), (ins IntT:$a)>;
def FloatToInt : SDTypeProfile<(outs IntT), (ins FloatT:$a)>;
def FloatToFloat : SDTypeProfile<(outs FloatT), (ins FloatU:$a)>;
