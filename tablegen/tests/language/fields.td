// Which value wins, and when references between fields are resolved.
class Rect<int w, int h = w> {
  int Width = w;
  int Height = h;
  int Area = !mul(Width, Height);
  int FirstArea = !mul(w, h);
}
class Tall { int Height = 50; string Note = "tall"; }

def square : Rect<3>;
def tower : Rect<3>, Tall;
let Width = 4 in {
  def outer : Rect<1>;
  let Width = 5 in def inner : Rect<1>;
  def body : Rect<1> { let Width = 6; defvar twice = !add(Area, Area); int Twice = twice; }
}

class Node;
class Edge { Node To = ?; }
class Node { int Weight = 1; }
def loop : Node, Edge { let To = loop; }
def lookup { Node Found = !cast<Node>("lo" # "op"); int Weight = Found.Weight; bit Own = !exists<Node>("lookup"); }

// A class reached twice is listed twice.
class Left : Node;
class Right : Node;
def diamond : Left, Right;

class Triangle<int n> { int Sum = !if(!le(n, 0), 0, !add(n, Triangle<!sub(n, 1)>.Sum)); }
def recursive { int Sum = Triangle<3>.Sum; }
