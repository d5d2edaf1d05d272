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
  list<bit> Volatile = [];
  bit OnlyNontemporal = false;

  int Bits = 0;
  list<Sequence> Before = [];
  list<Sequence> After = [];
}
def : Export<"MemoryRule", ["Predicates", "Kinds", "Orderings", "Scopes", "Spaces", "Volatile", "OnlyNontemporal",
                            "Bits", "Before", "After"], "machine::memory_model::Rule">;

// `cached` are the traits of the instructions that have cache bits. A fence is in the space 0, or in `local` if it has the
// note `OrdersOnlyLocal`. A store without memory facts counts as volatile if it has all of `volatile_bits`.
class MemoryModel<list<Trait> cached, AddressSpace local, int volatile_bits> {
  list<Trait> Cached = cached;
  AddressSpace LocalSpace = local;
  int VolatileBits = volatile_bits;
}
def : Export<"MemoryModel", ["Cached", "LocalSpace", "VolatileBits"], "machine::memory_model::Model">;
