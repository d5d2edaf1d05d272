// Value types, and sets of them.

// Whatever can stand before `:$name` in a dag to say which types the value may have.
class TypeSet;

// What the bits of a type mean.
class TypeKind;
def IntKind : TypeKind;
def HalfKind : TypeKind;
def BFloatKind : TypeKind;
def FloatKind : TypeKind;
def DoubleKind : TypeKind;
def PointerKind : TypeKind;
def TagKind : TypeKind;
def TupleKind : TypeKind;

// One type. As a dag operator it states the type of its operand: `(i32 (zext $x))`.
class ValueType<TypeKind kind, int width, int lanes = 0> : TypeSet {
  TypeKind Kind = kind;
  int Bits = width;  // Of one element.
  int Lanes = lanes; // 0 for a scalar.
}

// A vector that one register can hold.
class VectorType<int lanes, ValueType element> : ValueType<element.Kind, element.Bits, lanes>;

def i1 : ValueType<IntKind, 1>;
def i8 : ValueType<IntKind, 8>;
def i16 : ValueType<IntKind, 16>;
def i32 : ValueType<IntKind, 32>;
def i64 : ValueType<IntKind, 64>;
def i128 : ValueType<IntKind, 128>;
def f16 : ValueType<HalfKind, 16>;
def bf16 : ValueType<BFloatKind, 16>;
def f32 : ValueType<FloatKind, 32>;
def f64 : ValueType<DoubleKind, 64>;

def v4i8 : VectorType<4, i8>;
def v2i16 : VectorType<2, i16>;
def v2i32 : VectorType<2, i32>;
def v2f16 : VectorType<2, f16>;
def v2bf16 : VectorType<2, bf16>;
def v2f32 : VectorType<2, f32>;

// Every integer width that has no name above.
def odd_int : ValueType<IntKind, 0>;
// A pointer into any address space. Where a target flattens addresses, rules see integers in their place.
def ptr : ValueType<PointerKind, 0>;
// The type of an enum's members. Such an operand is always a constant.
def tag : ValueType<TagKind, 0>;

// That many adjacent 32-bit registers. No IR has these types: `register_tuple` and target nodes make such values.
foreach count = [3, 4, 6, 8, 16, 32] in def tuple # count : ValueType<TupleKind, !mul(32, count)>;

// Any one of `types`. Each use is independent of the others.
class TypeList<list<ValueType> types> : TypeSet {
  list<ValueType> Types = types;
}

// Any one of `types`. Within one profile, all uses stand for the same type.
class TypeVar<list<ValueType> types> : TypeList<types>;

defvar Integers = [i1, i8, i16, i32, i64, i128, odd_int];
defvar Floats = [f16, bf16, f32, f64];
defvar Vectors = [v4i8, v2i16, v2i32, v2f16, v2bf16, v2f32];
defvar Values = Integers # Floats # Vectors # [ptr];
defvar Tuples = [tuple3, tuple4, tuple6, tuple8, tuple16, tuple32];

def AnyInt : TypeList<Integers>;
def AnyFloat : TypeList<Floats>;
def AnyValue : TypeList<Values>;

def IntT : TypeVar<Integers>;
def IntU : TypeVar<Integers>;
def FloatT : TypeVar<Floats>;
def FloatU : TypeVar<Floats>;
def VectorT : TypeVar<Vectors>;
def ValueT : TypeVar<Values>;
def ValueU : TypeVar<Values>;
def RegisterT : TypeVar<Values # Tuples>;
def RegisterU : TypeVar<Values # Tuples>;

// An address: a pointer, or the integer that it has been flattened to.
def iPTR : TypeList<[ptr, i32, i64]>;
