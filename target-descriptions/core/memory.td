// Address spaces, scopes, and the accesses that the target has.

class AddressSpace<int number> : Predicated {
  int Number = number;
  // The sizes that a data layout may give its pointers.
  list<int> PointerBits = [64];
  bit ReadOnly = false;
  // Only one thread sees it, so volatility and orderings mean nothing there.
  bit Private = false;
  // Other address spaces that name some of the same bytes, the generic one aside.
  list<int> Overlaps = [];
}

// The target's `syncscope` names are members of this enum. "" is the default scope.
def SyncScopes : Enum;
class SyncScope<string text> : Member<SyncScopes, text>, Predicated;

// One load or store can move `counts` elements of `element_bits` each, if it is aligned well enough.
class VectorAccess<list<int> counts, list<int> element_bits> : Predicated {
  list<int> Counts = counts;
  list<int> ElementBits = element_bits;
  list<AddressSpace> Spaces = []; // Empty for all.
  int Align = 0;                  // In bytes. 0 is its whole size.
  bit PlainOnly = false;          // Not for volatile or uniform accesses.
}
