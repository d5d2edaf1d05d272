// Bits: order, slices, conversions, and references that stay in a finished record.
class Word<bits<3> group> {
  bits<12> Layout;
  bits<4> source;
  bit wide;
  let Layout{11-9} = group;
  let Layout{0...3} = source;
  let Layout{4} = wide;
  let Layout{8, 6} = 0b10;
}
def open : Word<5>;
def fixed : Word<-1> { let source = 0b0011; let wide = true; }

def numbers {
  bits<8> Byte = 0xa5;
  bits<4> Mirrored = Byte{4...7};
  bits<10> Joined = {0b1, Byte, ?};
  int Unsigned = Byte;
  bits<2> OfNumber = 13{3...2};
  bits<66> Wide = -1;
  field bits<2> Loose = {Joined{0}, 1};
}

class Pick<int n> { bits<2> Low = n; bits<1> Test = !cond(!lt(n, 2) : 0b1, true : 0b0); bit Zero = !eq(n, 0); }
def picked : Pick<3>;
