// What the register allocator emits, and where it may put tuples. Of the rows that fit a case, the first is taken.
//
// No sequence here may change a fixed register. A bank can have up to 256 registers, and there can be four banks.

// A tuple of `width` or more units starts at a position in its bank that is a multiple of `multiple`, a power of two.
class TupleAlignment<Bank bank, int width, int multiple, list<Predicate> requires = []> {
  Bank Bank = bank;
  int Width = width;
  int Multiple = multiple;
  list<Predicate> Requires = requires;
}
def : Export<"TupleAlignment", ["Bank", "Width", "Multiple", "Requires"], "machine::allocate::tables::TupleAlignment">;

// `sequence` takes `(ins $to, $from)`, of 1 or 2 units. A fixed register counts as one of the first bank that is not
// per lane. What no row can move goes through the first per-lane bank.
class RegisterMove<Bank to, list<Bank> from, int width, Sequence sequence> {
  Bank To = to;
  list<Bank> From = from;
  int Width = width;
  Sequence Sequence = sequence;
  // The constants that it can move too. One that can move any 32 bits also takes symbols.
  int Lowest = 0;
  int Highest = -1;
  list<Predicate> Requires = [];
}
def : Export<"RegisterMove", ["To", "From", "Width", "Sequence", "Lowest", "Highest", "Requires"],
             "machine::allocate::tables::Move">;

// `sequence` takes `(ins $to, $a, $b)`, three pairs at even positions. It moves the unit `low` of `$a` and the unit
// `high` of `$b` into `$to`.
class Gather<Bank bank, int low, int high, Sequence sequence, list<Predicate> requires = []> {
  Bank Bank = bank;
  int Low = low;
  int High = high;
  Sequence Sequence = sequence;
  list<Predicate> Requires = requires;
}
def : Export<"Gather", ["Bank", "Low", "High", "Sequence", "Requires"], "machine::allocate::tables::Gather">;

// `sequence` exchanges `(ins $a, $b)`. A bank without one keeps a register free instead.
class Swap<Bank bank, Sequence sequence> {
  Bank Bank = bank;
  Sequence Sequence = sequence;
  list<Predicate> Requires = [];
}
def : Export<"Swap", ["Bank", "Sequence", "Requires"], "machine::allocate::tables::Swap">;

// `bank` spills into the lanes of registers of `holder`, active or not. The sequences take `(ins $data, $holder, $lane)`.
class LaneSpill<Bank bank, Bank holder, Sequence store, Sequence load> {
  Bank Bank = bank;
  Bank Holder = holder;
  Sequence Store = store;
  Sequence Load = load;
}
def : Export<"LaneSpill", ["Bank", "Holder", "Store", "Load"], "machine::allocate::tables::LaneSpill">;

// `bank` spills into the registers that the budget leaves of `into`, before it takes to the stack.
class Overflow<Bank bank, Bank into> {
  Bank Bank = bank;
  Bank Into = into;
}
def : Export<"Overflow", ["Bank", "Into"], "machine::allocate::tables::Overflow">;

// Accesses to `width` units of the frame, at an offset of at most `reach`. The sequences take
// `(ins $data, $base, $offset, $spare)`. A bank that has none goes through the first per-lane bank.
class StackSpill<Bank bank, int width, int reach, Sequence store, Sequence load> {
  Bank Bank = bank;
  int Width = width;
  int Reach = reach;
  Sequence Store = store;
  Sequence Load = load;
  bit HasBase = false;    // For a frame whose address is in the register `$base`. Otherwise that address is 0.
  bit NeedsSpare = false; // `$spare` is a register of the bank that the sequences may overwrite.
  list<Predicate> Requires = [];
}
def : Export<"StackSpill", ["Bank", "Width", "Reach", "Store", "Load", "HasBase", "NeedsSpare", "Requires"],
             "machine::allocate::tables::StackSpill">;
