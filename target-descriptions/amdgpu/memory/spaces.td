// Address spaces and scopes, and the casts between spaces.

def Flat : AddressSpace<0>;
def Global : AddressSpace<1> { let Overlaps = [4]; }
def Constant : AddressSpace<4> { let ReadOnly = true; let Overlaps = [1]; }
let PointerBits = [32], NullAddress = -1 in {
  def Local : AddressSpace<3>;
  def Scratch : AddressSpace<5> { let Private = true; let AtomicBits = 32; }
}
// A pointer into this space is a buffer's descriptor. Only the buffer intrinsics take one.
def BufferResource : AddressSpace<8> { let PointerBits = [128]; }

// A scope that ends in `one-as` orders only the address space of its access.
multiclass Scopes<string name> {
  def NAME # Scope : SyncScope<name>;
  def NAME # OneSpace : SyncScope<!if(!empty(name), "one-as", name # "-one-as")>;
}
defm System : Scopes<"">;
defm Agent : Scopes<"agent">;
defm Cluster : Scopes<"cluster">;
defm Workgroup : Scopes<"workgroup">;
defm Wavefront : Scopes<"wavefront">;
defm Thread : Scopes<"singlethread">;

// HSA runs kernels with unaligned accesses allowed. In LDS they are slow, so there they are split.
let Spaces = [Flat, Global, Constant, Scratch], Align = 1 in {
  def : VectorAccess<[1], [16]>;
  def : VectorAccess<[1, 2, 3, 4], [32]>;
  def : VectorAccess<[1, 2], [64]>;
}
let Spaces = [Local] in {
  def : VectorAccess<[1, 2, 4], [32]>;
  def : VectorAccess<[2], [64]>;
  def : VectorAccess<[3], [32]> { let Align = 16; }
}
// For scalar loads.
let Spaces = [Constant], Align = 4, PlainOnly = true in {
  def : VectorAccess<[8], [32]>;
  def : VectorAccess<[4, 8], [64]>;
}
