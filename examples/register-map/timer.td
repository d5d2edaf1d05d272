// The registers of a timer with three channels.

class Access;
def ReadOnly : Access;
def ReadWrite : Access;

class BitField<string name, int low, int width = 1> {
  assert !le(!add(low, width), 32), "the field " # name # " does not fit in 32 bits";
  string Name = name;
  bits<32> Mask = !shl(!sub(!shl(1, width), 1), low);
}

class Register<int offset, Access access, list<BitField> fields> {
  int Offset = offset;
  Access Access = access;
  list<BitField> Fields = fields;
  // Left unset where the hardware promises no value after a reset.
  int Reset = ?;
}

let Reset = 0 in
def CONTROL : Register<0x00, ReadWrite, [BitField<"enable", 0>, BitField<"prescale", 4, 4>]>;
def COUNT : Register<0x04, ReadOnly, [BitField<"ticks", 0, 32>]>;

multiclass Channel<int base> {
  def _MODE : Register<base, ReadWrite, [BitField<"capture", 0>, BitField<"edge", 1, 2>]> { let Reset = 0b010; }
  def _COMPARE : Register<!add(base, 4), ReadWrite, [BitField<"ticks", 0, 32>]>;
}

foreach n = 0...2 in
  defm CH#n : Channel<!add(0x10, !mul(n, 8))>;
