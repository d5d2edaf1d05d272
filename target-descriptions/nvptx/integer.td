// Integer arithmetic and logic.

def Logic32 : Source<Bits32, [i32, v2i16, v4i8]>;
def Logic64 : Source<Bits64, [i64, v2i32]>;
foreach node = [and, or, xor] in {
  defvar name = !cast<string>(node);
  def !toupper(name) # _PRED : Binary<name # ".pred", Pred, (node $a, $b)>;
  def !toupper(name) # _B16 : Binary<name # ".b16", I16, (node $a, $b)>;
  def !toupper(name) # _B32 : Binary<name # ".b32", Logic32, (node $a, $b)>;
  def !toupper(name) # _B64 : Binary<name # ".b64", Logic64, (node $a, $b)>;
}
def NOT_PRED : Unary<"not.pred", Pred, (xor $a, -1)>;

foreach width = [16, 32, 64] in {
  defvar type = ByWidth<"I", width>.Kind;
  def NOT_B # width : Unary<"not.b" # width, type, (xor $a, -1)>;
  def NEG_S # width : Unary<"neg.s" # width, type, (sub 0, $a)>;
  def ABS_S # width : Unary<"abs.s" # width, type, (abs $a)>;
  def ADD_S # width : Binary<"add.s" # width, type, (add $a, $b)>;
  def SUB_S # width : Binary<"sub.s" # width, type, (sub $a, $b)>;
  def MUL_LO_S # width : Binary<"mul.lo.s" # width, type, (mul $a, $b)>;
  def MAD_LO_S # width : Ternary<"mad.lo.s" # width, type, (add (mul:$product $a, $b), $c)>, When<[(one_use $product)]>;
  def MUL_HI_S # width : Binary<"mul.hi.s" # width, type, (mulhs $a, $b)>;
  def MUL_HI_U # width : Binary<"mul.hi.u" # width, type, (mulhu $a, $b)>;
  def DIV_S # width : Binary<"div.s" # width, type, (sdiv $a, $b)>;
  def DIV_U # width : Binary<"div.u" # width, type, (udiv $a, $b)>;
  def REM_S # width : Binary<"rem.s" # width, type, (srem $a, $b)>;
  def REM_U # width : Binary<"rem.u" # width, type, (urem $a, $b)>;
  def MIN_S # width : Binary<"min.s" # width, type, (smin $a, $b)>;
  def MIN_U # width : Binary<"min.u" # width, type, (umin $a, $b)>;
  def MAX_S # width : Binary<"max.s" # width, type, (smax $a, $b)>;
  def MAX_U # width : Binary<"max.u" # width, type, (umax $a, $b)>;
}

let Predicates = [SM90, PTX80] in {
  def ADD_S16X2 : Binary<"add.s16x2", I16x2, (add $a, $b)>;
  def MIN_S16X2 : Binary<"min.s16x2", I16x2, (smin $a, $b)>;
  def MIN_U16X2 : Binary<"min.u16x2", I16x2, (umin $a, $b)>;
  def MAX_S16X2 : Binary<"max.s16x2", I16x2, (smax $a, $b)>;
  def MAX_U16X2 : Binary<"max.u16x2", I16x2, (umax $a, $b)>;
}

foreach pair = [["s", "us"], ["i", "ui"], ["ll", "ull"]] in {
  def : NVVM<"mulhi." # pair[0], mulhs>;
  def : NVVM<"mulhi." # pair[1], mulhu>;
}

//===--- Full products ---===//

// `fits` says that a constant survives being narrowed and extended again.
multiclass WideProduct<string suffix, SDNode extend, Builtin fits> {
  def NAME : Binary<"mul.wide." # suffix, I64, (mul (extend $a), (extend $b)), I32>;
  defvar inst = !cast<Instruction>(NAME);
  def _constant : Pat<(mul (i64 (extend i32:$a)), imm:$c), (inst $a, (const $c)), [(fits $c, 32)]>;
  def _shift : Pat<(shl (i64 (extend i32:$a)), imm:$c), (inst $a, (const (shl 1, $c))), [(at_most 0, $c), (less $c, 31)]>;

  def _MAD : Inst<(outs I64:$d), (ins I32:$a, I32:$b, I64:$c), "mad.wide." # suffix # " $d, $a, $b, $c",
                  (add (mul:$product (extend $a), (extend $b)), $c)>, When<[(one_use $product)]>;
  defvar mad = !cast<Instruction>(NAME # "_MAD");
  def _mad_constant : Pat<(add (mul:$product (i64 (extend i32:$a)), imm:$b), $c), (mad $a, (const $b), $c),
                          [(fits $b, 32), (one_use $product)]>;
}
defm MUL_WIDE_S32 : WideProduct<"s32", sext, fits_signed>;
defm MUL_WIDE_U32 : WideProduct<"u32", zext, fits_unsigned>;

// The rows of an unrolled loop differ in the constant alone, so ptxas computes the inner sum once for all of them.
foreach node = [add, or] in
  def row_by_ # node : Pat<(add (mul:$product (node:$row i32:$a, imm:$k), $b), $c),
                           (MAD_LO_S32 $b, $k, (MAD_LO_S32 $a, $b, $c)),
                           [(one_use $product), (one_use $row)] # !if(!eq(node, or), [(is_disjoint $row)], [])>;

//===--- Shifts, whose count always has 32 bits ---===//

multiclass Shift<string mnemonic, SDNode node, SDNode extend> {
  def "16" : Inst<(outs I16:$d), (ins I16:$a, I32:$b), mnemonic # "16 $d, $a, $b", (trunc (node (i32 (extend $a)), $b))>;
  def "32" : Binary<mnemonic # "32", I32, (node $a, $b)>;
  def "64" : Inst<(outs I64:$d), (ins I64:$a, I32:$b), mnemonic # "64 $d, $a, $b", (node $a, (zext $b))>;
  defvar short = !cast<Instruction>(NAME # "16");
  defvar long = !cast<Instruction>(NAME # "64");
  def "16_any" : Pat<(node i16:$a, $b), (short $a, (zext $b))>;
  def "64_any" : Pat<(node i64:$a, $b), (long $a, (trunc $b))>;
  def "16_constant" : Pat<(node i16:$a, imm:$b), (short $a, (const $b))>;
  def "64_constant" : Pat<(node i64:$a, imm:$b), (long $a, (const $b))>;
}
defm SHL_B : Shift<"shl.b", shl, zext>;
defm SHR_U : Shift<"shr.u", srl, zext>;
defm SHR_S : Shift<"shr.s", sra, sext>;

// The low word comes first.
def SHF_L_WRAP : Ternary<"shf.l.wrap.b32", I32, (fshl $b, $a, $c)>;
def SHF_R_WRAP : Ternary<"shf.r.wrap.b32", I32, (fshr $b, $a, $c)>;

// A rotation of 64 bits by a constant. From 32 on, the words change places.
class RotatedWords<dag low, dag high> {
  dag Dag = (MOV_JOIN_B64 (fshl low, high, (const (and $left, 31))), (fshl high, low, (const (and $left, 31))));
}
defvar LowWord = (i32 (trunc $a));
defvar HighWord = (MOV_HIGH_B64 $a);
defvar Rotation = (or (shl i64:$a, imm:$left), (srl $a, imm:$right));
defvar IsWhole = (equal (add $left, $right), 64);
def rotate_within_word : Pat<Rotation, RotatedWords<LowWord, HighWord>.Dag, [IsWhole, (less $left, 32)]>;
def rotate_past_word : Pat<Rotation, RotatedWords<HighWord, LowWord>.Dag, [IsWhole, (less 32, $left)]>;
def exchange_words : Pat<Rotation, (MOV_JOIN_B64 HighWord, LowWord), [IsWhole, (equal $left, 32)]>;

def WordTernary : SDTypeProfile<(outs i32), (ins i32:$a, i32:$b, i32:$c)>;
def ptx_fshl_clamp : SDNode<WordTernary>, Means<[(select (setcc $c, 32, SETULT), (fshl $a, $b, $c), $b)]>;
def ptx_fshr_clamp : SDNode<WordTernary>, Means<[(select (setcc $c, 32, SETULT), (fshr $a, $b, $c), $a)]>;
def : NVVM<"fshl.clamp", ptx_fshl_clamp>;
def : NVVM<"fshr.clamp", ptx_fshr_clamp>;
def SHF_L_CLAMP : Ternary<"shf.l.clamp.b32", I32, (ptx_fshl_clamp $b, $a, $c)>;
def SHF_R_CLAMP : Ternary<"shf.r.clamp.b32", I32, (ptx_fshr_clamp $b, $a, $c)>;

//===--- Bits and bytes ---===//

def POPC_B32 : Unary<"popc.b32", I32, (ctpop $a)>;
def CLZ_B32 : Unary<"clz.b32", I32, (ctlz $a)>;
def POPC_B64 : Unary<"popc.b64", I32, (trunc (ctpop $a)), I64>;
def CLZ_B64 : Unary<"clz.b64", I32, (trunc (ctlz $a)), I64>;
def BREV_B32 : Unary<"brev.b32", I32, (bitreverse $a)>;
def BREV_B64 : Unary<"brev.b64", I64, (bitreverse $a)>;
def ctpop_i64 : Pat<(ctpop i64:$a), (zext (POPC_B64 $a))>;
def ctlz_i64 : Pat<(ctlz i64:$a), (zext (CLZ_B64 $a))>;
def cttz_by_reversal : Expand<(cttz TypeList<[i32, i64]>:$a), (ctlz (bitreverse $a))>;
def : Promote<[ctpop, ctlz, cttz, bitreverse], [i16], i32>;

// Each nibble of `c` picks a byte of `b:a`, or with its top bit, that byte's sign.
class PickedByte<int index> {
  defvar nibble = (srl $c, !mul(index, 4));
  defvar byte = (i32 (trunc (srl (or (i64 (zext $a)), (shl (zext $b), 32)), (zext (shl (and nibble, 7), 3)))));
  defvar picked = (select (setcc (and nibble, 8), 0, SETEQ), byte, (sra (shl byte, 24), 31));
  dag Dag = (shl (and picked, 255), !mul(index, 8));
}
def ptx_permute : SDNode<WordTernary>,
                  Means<[(or (or PickedByte<0>.Dag, PickedByte<1>.Dag), (or PickedByte<2>.Dag, PickedByte<3>.Dag))]>;
def : NVVM<"prmt", ptx_permute>;
def PRMT_B32 : Ternary<"prmt.b32", I32, (ptx_permute $a, $b, $c)>;
def bswap_by_prmt : Pat<(bswap i32:$a), (PRMT_B32 $a, 0, 0x0123)>;
def bswap_by_words : Expand<(bswap i64:$a),
                            (or (shl (zext (bswap (i32 (trunc $a)))), 32), (zext (bswap (i32 (trunc (srl $a, 32))))))>;

//===--- Sums of products and differences ---===//

def WordBinary : SDTypeProfile<(outs i32), (ins i32:$a, i32:$b)>;
def ptx_mul24_s : SDNode<WordBinary, [Commutative]>, Means<[(mul (sext_inreg $a, 24), (sext_inreg $b, 24))]>;
def ptx_mul24_u : SDNode<WordBinary, [Commutative]>, Means<[(mul (and $a, 0xffffff), (and $b, 0xffffff))]>;
def : NVVM<"mul24.i", ptx_mul24_s>;
def : NVVM<"mul24.ui", ptx_mul24_u>;
def MUL24_S32 : Binary<"mul24.lo.s32", I32, (ptx_mul24_s $a, $b)>;
def MUL24_U32 : Binary<"mul24.lo.u32", I32, (ptx_mul24_u $a, $b)>;

def ptx_sad_s : SDNode<IntTernary>, Means<[(add (sub (smax $a, $b), (smin $a, $b)), $c)]>;
def ptx_sad_u : SDNode<IntTernary>, Means<[(add (sub (umax $a, $b), (umin $a, $b)), $c)]>;
foreach size = [["s", "16"], ["i", "32"], ["ll", "64"]] in {
  defvar type = !cast<Operand>("I" # size[1]);
  def : NVVM<"sad." # size[0], ptx_sad_s>;
  def : NVVM<"sad.u" # size[0], ptx_sad_u>;
  def SAD_S # size[1] : Ternary<"sad.s" # size[1], type, (ptx_sad_s $a, $b, $c)>;
  def SAD_U # size[1] : Ternary<"sad.u" # size[1], type, (ptx_sad_u $a, $b, $c)>;
}

class ByteOf<dag word, int index, string sign> {
  defvar low = (srl word, !mul(index, 8));
  dag Dag = !if(!eq(sign, "s"), (sext_inreg low, 8), (and low, 255));
}
foreach a = ["s", "u"] in foreach b = ["s", "u"] in {
  def ptx_dp4a_ # a # b : SDNode<WordTernary>, Means<[
    !foldl((value $c), [0, 1, 2, 3], sum, i,
           (add sum, (mul ByteOf<(value $a), i, a>.Dag, ByteOf<(value $b), i, b>.Dag)))]>;
  defvar node = !cast<SDNode>("ptx_dp4a_" # a # b);
  def : NVVM<"idp4a." # a # "." # b, node>;
  def DP4A_ # !toupper(a # b) : Ternary<"dp4a." # a # "32." # b # "32", I32, (node $a, $b, $c)>;
}
