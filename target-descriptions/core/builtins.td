// The operators of guards and transforms, which are evaluated while a rule is matched.
//
// They compute with 64-bit signed numbers, and 0 is false. Where a number is expected, `$x` is the sign-extended value
// of a matched constant, a member or an address space is its number, a predicate is whether it holds, and a keyed table
// looks its operands up. The nodes `add`, `sub`, `mul`, `and`, `or`, `xor`, `shl` and `srl` serve as operators here too.

// What an operator takes as one of its operands.
class Sort;
def NumberSort : Sort; // Any expression.
def ValueSort : Sort;  // The name of a matched value or node.

// An operator that the engine supplies: the method of `Matcher` with the same name.
class Builtin<list<Sort> parameters> {
  list<Sort> Parameters = parameters;
  bit SelectionOnly = false;
}
class UnaryBuiltin : Builtin<[NumberSort]>;
class BinaryBuiltin : Builtin<[NumberSort, NumberSort]>;
class Fact : Builtin<[ValueSort]>;

// The escape hatch: a Rust expression of type `i64`, in which `m` is the `Matcher` and the names in `parameters` are
// the operands, as `i64`. Rules that use one cannot be checked against the semantics.
class RustExpression<list<string> parameters, code expression> {
  list<string> Names = parameters;
  code Expression = expression;
}

// In a result, `(const EXPRESSION)` is a constant with that value.
def const;

// Logic. These take any number of operands, and also combine features into predicates.
def all_of;
def any_of;
def none_of;

def equal : BinaryBuiltin;
def less : BinaryBuiltin;
def at_most : BinaryBuiltin;
def choose : Builtin<[NumberSort, NumberSort, NumberSort]>;
def is_power_of_two : UnaryBuiltin;
def is_low_mask : UnaryBuiltin; // One or more ones, and only zeros above them.
def log2 : UnaryBuiltin;
def count_ones : UnaryBuiltin;
def low_mask : UnaryBuiltin; // That many ones.
def fits_signed : BinaryBuiltin;   // (fits_signed number, bits)
def fits_unsigned : BinaryBuiltin;
def trailing_zeros : UnaryBuiltin;

// Division by an unsigned constant that is no power of two.
// (reciprocal divisor, bits): the low 64 bits of 2^bits / divisor, rounded up.
def reciprocal : BinaryBuiltin;
// (reciprocal_shift divisor, width, active): the least s for which (reciprocal divisor, width + s) fits in `width` bits
// and is exact enough for dividends of `active` bits, or -1. There is one whenever `active` is less than `width`.
def reciprocal_shift : Builtin<[NumberSort, NumberSort, NumberSort]>;

// About any value.
def bit_width : Fact;
def type_of : Fact;     // A key for a table.
def is_constant : Fact;
def unsigned : Fact;    // A constant, zero-extended.
def known_zero : Fact;  // The bits that are certainly 0.
def active_bits : Fact; // The width, less the leading bits that are certainly 0.
def is_preemptible : Fact; // A symbol whose address only the loader knows.
def one_use : Fact { let SelectionOnly = true; }
// A rule with this guard on its root may build an instruction that has no result.
def is_unused : Fact { let SelectionOnly = true; }

// A node's flags.
def per_lane : Fact; // It is computed in each lane, and not once for the wave.
def no_unsigned_wrap : Fact;
def no_signed_wrap : Fact;
def is_in_bounds : Fact; // An `add` whose operand and result point into one object.
def is_exact : Fact;
def is_disjoint : Fact;
def no_nans : Fact;
def no_infinities : Fact;
def no_signed_zeros : Fact;
def allows_reciprocal : Fact;
def allows_contraction : Fact;
def allows_approximation : Fact;

// About a node that accesses memory.
def address_space : Fact;
def alignment : Fact;
def access_bits : Fact; // Of each element in memory.
def ordering : Fact;
def sync_scope : Fact;  // The number of a `SyncScope`.
def is_volatile : Fact;
def is_invariant : Fact;
def is_uniform_access : Fact;
def is_unclobbered : Fact; // Nothing has written the location since the kernel began.
def has_note : Builtin<[ValueSort, NumberSort]>; // Of an `AccessNote`.

// About the function.
def flushes_f32 : Builtin<[]>;
