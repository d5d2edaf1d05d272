// Address spaces, scopes, and the accesses that the target has.

// The memory behind `ptr addrspace(number)`.
class AddressSpace<int number> : Predicated {
  int Number = number;
  // The sizes that a data layout may give its pointers.
  list<int> PointerBits = [64];
  bit ReadOnly = false;
  // Only one thread sees it, so volatility and orderings mean nothing there.
  bit Private = false;
  // If not 0, an atomic update of more bits does not work there, even with a generic address.
  int AtomicBits = 0;
  // What a cast of another space's null pointer gives. The constant `null` is 0 in every space.
  int NullAddress = 0;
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

// `load_apart` and `store_apart` can access two elements of one of `sizes` in `space`. Each offset is below `reach` steps,
// and a step is the size times one of `strides`.
class AccessPairs<AddressSpace space, list<int> sizes, list<int> strides, int reach> {
  AddressSpace Space = space;
  list<int> Sizes = sizes;
  list<int> Strides = strides;
  int Reach = reach;
}
def : Export<"AccessPairs", ["Space", "Sizes", "Strides", "Reach"], "passes::merge_accesses::apart::Pairs">;

// The constant offsets that an access to one of `spaces` can have: 2^`width` of them, from `least`.
class AddressMode<list<AddressSpace> spaces, int least, int width> : Predicated {
  list<AddressSpace> Spaces = spaces;
  int Least = least;
  int Width = width;
  // It can also add 32 unsigned bits in each lane to a uniform base.
  bit HasIndex = false;
}
def : Export<"AddressMode", ["Predicates", "Spaces", "Least", "Width", "HasIndex"], "passes::address_modes::Mode">;
