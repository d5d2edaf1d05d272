// What makes volatile and atomic accesses and fences keep their promises.

// What an instruction does to memory. `UpdatingBlindly` is an atomic update without a result.
def AccessKind : Enum;
foreach name = ["Loading", "Storing", "Updating", "UpdatingBlindly", "Fencing"] in def name : Member<AccessKind, "">;

// A part of the memory model, for a target that we encode for. Each rule that applies to an instruction adds its
// sequences to those of earlier rules, and its bits to the last operand. An empty list allows anything.
class MemoryRule<list<Member> kinds, list<Member> orderings, list<Member> scopes, list<AddressSpace> spaces> : Predicated {
  list<Member> Kinds = kinds;
  list<Member> Orderings = orderings;
  list<Member> Scopes = scopes;
  list<AddressSpace> Spaces = spaces;
  bit OnlyVolatile = false;
  bit OnlyNontemporal = false; // And not volatile.

  int Bits = 0;
  list<Sequence> Before = [];
  list<Sequence> After = [];
}
def : Export<"MemoryRule", ["Predicates", "Kinds", "Orderings", "Scopes", "Spaces", "OnlyVolatile", "OnlyNontemporal",
                            "Bits", "Before", "After"], "machine::memory_model::Rule">;

// `cached` are the traits of the instructions that have cache bits. A fence is in the space 0, or in `local` if it has the
// note `OrdersOnlyLocal`.
class MemoryModel<list<Trait> cached, AddressSpace local> {
  list<Trait> Cached = cached;
  AddressSpace LocalSpace = local;
}
def : Export<"MemoryModel", ["Cached", "LocalSpace"], "machine::memory_model::Model">;
