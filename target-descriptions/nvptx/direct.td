// Instructions that exist for one intrinsic or a family of them, each with a node of its own.

// A generic address in a register.
def Pointer : RegisterOperand<Bits64, [i64]>;

// A dotted name as part of a record's name.
class Identifier<string name> {
  string Text = !toupper(!subst(".", "_", name));
}

// The node that the instruction `id` has to itself.
class NodeOf<string id> {
  SDNode Node = !cast<SDNode>("ptx_" # !tolower(id));
}

// An instruction's operands as those of a node, which sees pointers before they become integers.
class NodeOperands<dag operands> {
  dag Dag = !foreach(kind, operands, !subst(Address, iPTR, !subst(Pointer, iPTR, kind)));
}

// An instruction, and the node that it selects.
multiclass Direct<dag results, dag operands, string syntax, list<SDNodeProperty> properties, string primitive,
                  list<Predicate> predicates = [], string opaque = ""> {
  def ptx_ # !tolower(NAME) : SDNode<SDTypeProfile<NodeOperands<results>.Dag, NodeOperands<operands>.Dag>, properties>,
                              IsPrimitive<primitive>, IsOpaque<opaque>;
  def NAME : Inst<results, operands, syntax, !setdagop(Named<operands>.Dag, !cast<SDNode>("ptx_" # !tolower(NAME)))>, Requires<predicates>;
}

multiclass DirectIntrinsic<string name, dag results, dag operands, string syntax, list<SDNodeProperty> properties,
                           string primitive, list<Predicate> predicates = [], string opaque = "">
    : Direct<results, operands, syntax, properties, primitive, predicates, opaque> {
  def _intrinsic : NVVM<name, !cast<SDNode>("ptx_" # !tolower(NAME))>;
}

defvar Orders = [MayLoad, MayStore, SideEffects];

// One that depends on which lanes run it, so that none is ever merged or moved.
multiclass Collective<string name, dag results, dag operands, string syntax, string primitive,
                      list<Predicate> predicates = [], list<SDNodeProperty> properties = [SideEffects]>
    : DirectIntrinsic<name, results, operands, syntax, properties # [Convergent], primitive, predicates>;

// One that orders memory or threads in the way that `primitive` names.
multiclass Synchronizes<string name, string syntax, dag operands, string primitive, list<Predicate> predicates = []>
    : Collective<name, (outs), operands, syntax, primitive, predicates, Orders>;

// One whose effect no program can see in its memory.
multiclass Tunes<string name, string syntax, dag operands, string reason, list<Predicate> predicates = []>
    : DirectIntrinsic<name, (outs), operands, syntax, [SideEffects, Convergent], "", predicates, reason>;
