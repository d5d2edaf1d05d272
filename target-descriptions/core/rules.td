// Rules: a pattern of nodes, guards, and what takes the pattern's place.
//
// In a pattern:
//   (add $a, $b)        a node. Commutative ones match both ways round.
//   (fadd:$n ...)       names the node itself, for guards.
//   $a, i32:$a, T:$a    any value, or one of a type or type list. A name used twice matches one value.
//   imm:$c, symbol:$s   a leaf node of that kind.
//   0, -1, "1.0", SETEQ that constant.
//   (i64 (zext $a))     states a node's type.
// A value with no stated type matches scalars only.
//
// In a result the same forms build nodes and instructions. `(const EXPRESSION)` is a computed constant, and
// `(fadd:$n ...)` gives the new node the flags and memory facts of the matched node `n`; other new nodes have none.
// A result that is just a matched value is written `(value $a)`. Equal parts of a result are built once.
//
// Of the rules that match, the one that covers most nodes wins, then the one with most guards and predicates, then
// the cheapest, then the first in the source.

def value;
// In a result, `(second X)` is the second result of the instruction `X`.
def second;

// What `Pat`, `Expand` and `Combine` have in common. The rule fires only where all its `guards` hold.
class Rule<dag pattern, list<dag> results, list<dag> guards> : Predicated {
  dag Pattern = pattern;
  list<dag> Results = results; // One for each result of the pattern's root, or one node that has them all.
  list<dag> Guards = guards;
  int Cost = 0;                // Added to the number of nodes in the results.
}

// A selection rule. Its result holds instructions, or nodes that are then selected in turn.
class Pat<dag pattern, dag replacement, list<dag> guards = []> : Rule<pattern, [replacement], guards>;

// Replaces a node that is not legal. It takes precedence over the node's meaning. It also applies to integer types
// that are not legal, where the legalizer has no way of its own.
class Expand<dag pattern, dag replacement, list<dag> guards = []> : Rule<pattern, [replacement], guards>;

// An optional simplification of nodes whose types are legal.
class Combine<dag pattern, dag replacement, list<dag> guards = []> : Rule<pattern, [replacement], guards>;
