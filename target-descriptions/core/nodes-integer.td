// Generic integer nodes. Both operands of a shift have one type, and a count of the width or more is undefined.

def add : SDNode<IntBinary, [Lanewise, Commutative]>, BinaryBuiltin;
def sub : SDNode<IntBinary, [Lanewise]>, BinaryBuiltin;
def mul : SDNode<IntBinary, [Lanewise, Commutative]>, BinaryBuiltin;
def and : SDNode<IntBinary, [Lanewise, Commutative]>, BinaryBuiltin;
def or : SDNode<IntBinary, [Lanewise, Commutative]>, BinaryBuiltin;
def xor : SDNode<IntBinary, [Lanewise, Commutative]>, BinaryBuiltin;
def shl : SDNode<IntBinary, [Lanewise]>, BinaryBuiltin;
def srl : SDNode<IntBinary, [Lanewise]>, BinaryBuiltin;
def sra : SDNode<IntBinary, [Lanewise]>;
def udiv : SDNode<IntBinary, [Lanewise, MayTrap]>;
def sdiv : SDNode<IntBinary, [Lanewise, MayTrap]>;
def urem : SDNode<IntBinary, [Lanewise, MayTrap]>, Means<[(sub $a, (mul (udiv $a, $b), $b))]>;
def srem : SDNode<IntBinary, [Lanewise, MayTrap]>, Means<[(sub $a, (mul (sdiv $a, $b), $b))]>;

// The high half of the full product.
def mulhu : SDNode<IntBinary, [Lanewise, Commutative]>;
def mulhs : SDNode<IntBinary, [Lanewise, Commutative]>;

def trunc : SDNode<IntToInt, [Lanewise]>;
def zext : SDNode<IntToInt, [Lanewise]>;
def sext : SDNode<IntToInt, [Lanewise]>;
// Sign-extends the low `b` bits of `a`. `b` is a constant.
def sext_inreg : SDNode<IntBinary, [Lanewise]>;

defvar Width = (const (bit_width $a));
defvar TopBit = (const (sub (bit_width $a), 1));

defm smin : IntrinsicNode<"smin", IntBinary, [Lanewise, Commutative], [(select (setcc $a, $b, SETLT), $a, $b)]>;
defm smax : IntrinsicNode<"smax", IntBinary, [Lanewise, Commutative], [(select (setcc $a, $b, SETGT), $a, $b)]>;
defm umin : IntrinsicNode<"umin", IntBinary, [Lanewise, Commutative], [(select (setcc $a, $b, SETULT), $a, $b)]>;
defm umax : IntrinsicNode<"umax", IntBinary, [Lanewise, Commutative], [(select (setcc $a, $b, SETUGT), $a, $b)]>;
defm abs : IntrinsicNode<"abs", IntUnary, [Lanewise], [(select (setcc $a, 0, SETLT), (sub 0, $a), $a)], dropped = 1>;

// `ctlz` and `cttz` of 0 are the width.
defm ctpop : IntrinsicNode<"ctpop", IntUnary, [Lanewise]>;
defm ctlz : IntrinsicNode<"ctlz", IntUnary, [Lanewise], dropped = 1>;
defm cttz : IntrinsicNode<"cttz", IntUnary, [Lanewise], [(ctpop (and (xor $a, -1), (sub $a, 1)))], dropped = 1>;
defm bswap : IntrinsicNode<"bswap", IntUnary, [Lanewise]>;
defm bitreverse : IntrinsicNode<"bitreverse", IntUnary, [Lanewise]>;

// The extra shift by one keeps the other count below the width.
defvar FunnelCount = (urem $c, Width);
defm fshl : IntrinsicNode<"fshl", IntTernary, [Lanewise],
                          [(or (shl $a, FunnelCount), (srl (srl $b, 1), (sub TopBit, FunnelCount)))]>;
defm fshr : IntrinsicNode<"fshr", IntTernary, [Lanewise],
                          [(or (shl (shl $a, 1), (sub TopBit, FunnelCount)), (srl $b, FunnelCount))]>;

// The wrapped result, and whether it wrapped.
def WithOverflow : SDTypeProfile<(outs IntT, i1), (ins IntT:$a, IntT:$b)>;
defvar Sum = (add $a, $b);
defvar Difference = (sub $a, $b);
defvar SumOverflows = (setcc (and (xor Sum, $a), (xor Sum, $b)), 0, SETLT);
defvar DifferenceOverflows = (setcc (and (xor $a, $b), (xor Difference, $a)), 0, SETLT);
defm uaddo : IntrinsicNode<"uadd.with.overflow", WithOverflow, [Lanewise], [Sum, (setcc Sum, $a, SETULT)]>;
defm usubo : IntrinsicNode<"usub.with.overflow", WithOverflow, [Lanewise], [Difference, (setcc $a, $b, SETULT)]>;
defm saddo : IntrinsicNode<"sadd.with.overflow", WithOverflow, [Lanewise], [Sum, SumOverflows]>;
defm ssubo : IntrinsicNode<"ssub.with.overflow", WithOverflow, [Lanewise], [Difference, DifferenceOverflows]>;
defm umulo : IntrinsicNode<"umul.with.overflow", WithOverflow, [Lanewise],
                           [(mul $a, $b), (setcc (mulhu $a, $b), 0, SETNE)]>;
defm smulo : IntrinsicNode<"smul.with.overflow", WithOverflow, [Lanewise],
                           [(mul $a, $b), (setcc (mulhs $a, $b), (sra (mul $a, $b), TopBit), SETNE)]>;

// A signed result overflows toward the limit that has the sign of `a`.
defvar SignedLimit = (xor (sra $a, TopBit), (srl -1, 1));
defm uaddsat : IntrinsicNode<"uadd.sat", IntBinary, [Lanewise, Commutative], [(add (umin $a, (xor $b, -1)), $b)]>;
defm usubsat : IntrinsicNode<"usub.sat", IntBinary, [Lanewise], [(sub (umax $a, $b), $b)]>;
defm saddsat : IntrinsicNode<"sadd.sat", IntBinary, [Lanewise, Commutative],
                             [(select SumOverflows, SignedLimit, Sum)]>;
defm ssubsat : IntrinsicNode<"ssub.sat", IntBinary, [Lanewise],
                             [(select DifferenceOverflows, SignedLimit, Difference)]>;
defm ushlsat : IntrinsicNode<"ushl.sat", IntBinary, [Lanewise],
                             [(select (setcc (srl (shl $a, $b), $b), $a, SETEQ), (shl $a, $b), -1)]>;
defm sshlsat : IntrinsicNode<"sshl.sat", IntBinary, [Lanewise],
                             [(select (setcc (sra (shl $a, $b), $b), $a, SETEQ), (shl $a, $b), SignedLimit)]>;

def ThreeWay : SDTypeProfile<(outs IntT), (ins IntU:$a, IntU:$b)>;
defm ucmp : IntrinsicNode<"ucmp", ThreeWay, [Lanewise],
                          [(select (setcc $a, $b, SETULT), -1, (zext (setcc $a, $b, SETUGT)))]>;
defm scmp : IntrinsicNode<"scmp", ThreeWay, [Lanewise],
                          [(select (setcc $a, $b, SETLT), -1, (zext (setcc $a, $b, SETGT)))]>;
