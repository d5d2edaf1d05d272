// Address spaces and scopes.

def Flat : AddressSpace<0>;
def Global : AddressSpace<1> { let Overlaps = [4]; }
def Constant : AddressSpace<4> { let ReadOnly = true; let Overlaps = [1]; }
let PointerBits = [32] in {
  def Local : AddressSpace<3>;
  def Scratch : AddressSpace<5> { let Private = true; }
}
