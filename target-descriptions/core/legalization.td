// What the legalizer does with each node and type.
//
// A type is legal if a register class holds it. Other integers are promoted to a legal one or split into several, and
// other vectors are split into legal vectors or scalarized.
//
// A node on legal types is itself legal where a selection rule takes it whatever its operands are: one whose pattern is
// that node alone, without guards. Otherwise the first action below that applies is taken. With none, the node is
// expanded by an `Expand` rule or by its meaning, or scalarized if it works on vectors.

// It applies to each of `nodes` that has a result or operand of one of `types`.
class Action<list<SDNode> nodes, list<ValueType> types> : Predicated {
  list<SDNode> Nodes = nodes;
  list<ValueType> Types = types;
}

// Leaves the node to selection, whose rules must cover it between them.
class Legal<list<SDNode> nodes, list<ValueType> types> : Action<nodes, types>;

// Computes in a wider type. The result of a float operation is rounded twice, so `to` must be wide enough for that to
// be harmless.
class Promote<list<SDNode> nodes, list<ValueType> types, ValueType to> : Action<nodes, types> {
  ValueType To = to;
}
