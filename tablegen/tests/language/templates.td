// Multiclasses, loops, conditions and sets.
deftype Sizes = list<int>;
class Shirt<int size> { int Size = size; string Own = NAME; bit Sale = false; }
class Boxed { bit InBox = true; }

multiclass Range<Sizes sizes, bit kids = false> {
  foreach size = sizes in {
    defvar small = !lt(size, 10);
    if !and(small, !not(kids)) then {
      def _tiny : Shirt<size>;
    } else
      def _ # size : Shirt<size>;
  }
  let Sale = true in def sample_ # NAME : Shirt<0>;
  assert !not(!empty(sizes)), NAME # " has no sizes";
}
multiclass Season<int first> : Range<[first]> {
  defm _kids : Range<!range(2, 4), kids = true>;
}

defset list<Shirt> Stock = {
  defm summer : Season<8>, Boxed;
  let Sale = false in defm winter : Range<[40]>;
}
foreach row = {3-2, 0} in
  foreach shirt = [winter_40] in
    def shelf # row # _ # shirt : Shirt<!add(row, shirt.Size)>;

if !exists<Shirt>("spring") then def never; else def fallback;

def inventory {
  list<Shirt> Collected = Stock;
  list<Shirt> Shelved = !instances<Shirt>("^shelf[[:digit:]]");
}
