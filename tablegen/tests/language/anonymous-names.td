// The order in which anonymous records get their numbers.
class Tag<string text, int size = 1> { string Text = text; int Size = size; }
class Parcel<Tag tag> { Tag Label = tag; }

// An unnamed def is numbered before its arguments, and each spelling of the arguments is one record.
def : Parcel<Tag<"a">>;
def again : Parcel<Tag<"a">>;
def longer : Parcel<Tag<"a", 1>>;
def named : Parcel<Tag<"a", size = 1>>;

// A copy whose number is taken gets a new one, and its NAME follows.
class Echo { string Own = NAME; }
foreach n = 1...3 in def : Echo;
multiclass Crate { def _lid : Echo; def : Echo; }
defm : Crate;
defm big : Crate;

// A dag's arguments come before its operator.
class Route<string stop> { dag Path = (Tag<stop # "-operator"> Tag<stop # "-argument">); }
def route : Route<"x">;

// Only the chosen arm of an !if is made, but all arms of a !cond are.
class Choose<int n> {
  Tag ByIf = !if(n, Tag<"then", n>, Tag<"else", n>);
  Tag ByCond = !cond(n : Tag<"first", n>, true : Tag<"second", n>);
}
def chosen : Choose<7>;

// A multiclass hands its parent the int 1, and a defm converts it to a bit, so there are two records here.
class Flag<bit on> { bit On = on; }
multiclass Flagged<bit on> { def "" { Flag Value = Flag<on>; } }
multiclass AlwaysOn : Flagged<1>;
defm converted : Flagged<1>;
defm inherited : AlwaysOn;
