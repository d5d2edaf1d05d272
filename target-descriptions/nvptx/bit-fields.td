// Intrinsics that pick, find and extend bits and bytes.

def CountMode : Enum;
def Wrapping : Member<CountMode, ".wrap">;
def Clamping : Member<CountMode, ".clamp">;
class Counted<dag count> {
  dag Dag = (i64 (zext (i32 (select (const (equal $mode, Clamping)), (umin count, 32), (and count, 31)))));
}
defvar CountInA = Counted<(value $a)>.Dag;
defvar CountInB = Counted<(value $b)>.Dag;
defvar LowBitsByB = (sub (shl 1, CountInB), 1);
defvar UnusedByB = (sub 32, CountInB);

multiclass ByCount<string name, string mnemonic, string type, dag meaning> {
  def ptx_ # !tolower(NAME) : SDNode<SDTypeProfile<(outs i32), (ins i32:$a, i32:$b, CountMode:$mode)>>, Means<[meaning]>;
  defvar node = !cast<SDNode>("ptx_" # !tolower(NAME));
  def _wrap : NVVM<name # ".wrap", node, [Wrapping]>;
  def _clamp : NVVM<name # ".clamp", node, [Clamping]>;
  def NAME : Inst<(outs I32:$d), (ins I32:$a, I32:$b, CountMode:$mode), mnemonic # "${mode}." # type # " $d, $a, $b",
                  (node $a, $b, $mode)>, Requires<[NeedsPTX76]>;
}
defm BMSK : ByCount<"bmsk", "bmsk", "b32", (trunc (shl LowBitsByB, CountInA))>;
defm SZEXT_U32 : ByCount<"zext", "szext", "u32", (and $a, (trunc LowBitsByB))>;
defm SZEXT_S32 : ByCount<"sext", "szext", "s32",
                         (trunc (sra (i64 (sext (i32 (trunc (shl (zext $a), UnusedByB))))), UnusedByB))>;

// The position of the highest bit that is set, or that differs from the sign, or else -1. With `as_shift` it is the
// shift that brings that bit to the top.
foreach sign = ["u", "s"] in foreach width = [32, 64] in {
  defvar type = ByWidth<"I", width>.Kind;
  defvar top = !sub(width, 1);
  defvar zeros = (ctlz !if(!eq(sign, "u"), (value $a), (xor $a, (sra $a, top))));
  defvar count = !if(!eq(width, 32), zeros, (trunc zeros));
  defvar id = "BFIND_" # !toupper(sign) # width;
  def ptx_ # !tolower(id) : SDNode<SDTypeProfile<(outs i32), (ins type:$a, i1:$as_shift)>>,
                            Means<[(select (setcc (i32 count), width, SETEQ), -1, (select $as_shift, count, (sub top, count)))]>;
  defvar node = NodeOf<id>.Node;
  def : NVVM<"flo." # sign # ".i" # width, node>;
  def id : Unary<"bfind." # sign # width, I32, (node $a, 0), type>;
  def id # _SHIFT : Unary<"bfind.shiftamt." # sign # width, I32, (node $a, -1), type>;
}

defm FNS : DirectIntrinsic<"fns", (outs I32:$d), (ins I32:$mask, I32:$base, I32:$offset),
                           "fns.b32 $d, $mask, $base, $offset", [], "find_nth_one">;

// The low two bits of `c` choose one of four fixed permutations.
multiclass FixedPermutation<string name, int selectors, bit two_words> {
  defvar selector = (i32 (trunc (srl selectors, (i64 (zext (shl (and $c, 3), 4))))));
  defvar second = !if(two_words, (value $b), (const 0));
  defvar operands = !if(two_words, (ins I32:$a, I32:$b, I32:$c), (ins I32:$a, I32:$c));
  def ptx_ # !tolower(NAME) : SDNode<SDTypeProfile<(outs i32), operands>>, Means<[(ptx_permute $a, second, selector)]>;
  defvar node = !cast<SDNode>("ptx_" # !tolower(NAME));
  def _intrinsic : NVVM<"prmt." # name, node>;
  def NAME : Inst<(outs I32:$d), operands, "prmt.b32." # name # " $d, $a, " # !if(two_words, "$b", "0") # ", $c",
                  !setdagop(Named<operands>.Dag, node)>;
}
defm PRMT_F4E : FixedPermutation<"f4e", 0x6543543243213210, true>;
defm PRMT_B4E : FixedPermutation<"b4e", 0x0123701267015670, true>;
defm PRMT_RC8 : FixedPermutation<"rc8", 0x3333222211110000, false>;
defm PRMT_ECL : FixedPermutation<"ecl", 0x3333322232113210, false>;
defm PRMT_ECR : FixedPermutation<"ecr", 0x3210221011100000, false>;
defm PRMT_RC16 : FixedPermutation<"rc16", 0x3232101032321010, false>;

// The halves of `a` times the low or the high two bytes of `b`.
class HalfOf<int index, string sign> {
  defvar low = (srl $a, !mul(index, 16));
  dag Dag = !if(!eq(sign, "s"), (sext_inreg low, 16), (and low, 0xffff));
}
foreach a = ["s", "u"] in foreach b = ["s", "u"] in {
  defvar bytes = (select $high, (srl $b, 16), $b);
  def ptx_dp2a_ # a # b : SDNode<SDTypeProfile<(outs i32), (ins i32:$a, i32:$b, i1:$high, i32:$c)>>, Means<[
    !foldl((value $c), [0, 1], sum, i, (add sum, (mul HalfOf<i, a>.Dag, ByteOf<bytes, i, b>.Dag)))]>;
  defvar node = !cast<SDNode>("ptx_dp2a_" # a # b);
  def : NVVM<"idp2a." # a # "." # b, node>;
  def DP2A_LO_ # !toupper(a # b) : Ternary<"dp2a.lo." # a # "32." # b # "32", I32, (node $a, $b, 0, $c)>;
  def DP2A_HI_ # !toupper(a # b) : Ternary<"dp2a.hi." # a # "32." # b # "32", I32, (node $a, $b, -1, $c)>;
}
