// Copies, choices, and the packing and unpacking of vectors.

multiclass Moves<string suffix, Operand register, Operand source> {
  defvar mnemonic = "mov." # suffix;
  def MOV # NAME : Unary<mnemonic, register, (copy $a), source>;
  def ASSIGN # NAME : Inst<(outs), (ins register:$d, source:$a), mnemonic # " $d, $a", (assign $d, $a)>;
}

let AcceptsSymbol = true in {
  def Movable32 : Source<Bits32>;
  def Movable64 : Source<Bits64>;
}
defm _PRED : Moves<"pred", Pred, PredSource>;
defm _B16 : Moves<"b16", R16, B16>;
defm _B32 : Moves<"b32", R32, Movable32>;
defm _B64 : Moves<"b64", R64, Movable64>;

foreach width = [16, 32, 64] in {
  defvar register = ByWidth<"R", width>.Kind;
  defvar source = ByWidth<"B", width>.Kind;
  // The types of one width share their registers.
  def BITCAST_B # width : Unary<"mov.b" # width, register, (bitcast $a), source>;
  def SELP_B # width : Inst<(outs register:$d), (ins source:$a, source:$b, Pred:$c),
                            "selp.b" # width # " $d, $a, $b, $c", (select $c, $a, $b)>;
}

multiclass Halves<int width, Operand vector, Operand element> {
  defvar mnemonic = "mov.b" # !mul(width, 2);
  defvar unpack = "{ .reg .b" # width # " %other; " # mnemonic;
  def _PACK : Inst<(outs vector:$d), (ins element:$a, element:$b), mnemonic # " $d, {$a, $b}", (build_vector $a, $b)>;
  def _LOW : Instruction<(outs element:$d), (ins vector:$a), unpack # " {$d, %other}, $a; }", [(extract_element $a, 0)]>;
  def _HIGH : Instruction<(outs element:$d), (ins vector:$a), unpack # " {%other, $d}, $a; }", [(extract_element $a, 1)]>;
}
def Pair16 : RegisterOperand<Bits32, [v2i16, v2f16, v2bf16]>;
def Pair32 : RegisterOperand<Bits64, [v2i32, v2f32]>;
def Half64 : RegisterOperand<Bits32, [i32, f32]>;
defm MOV_X16 : Halves<16, Pair16, R16>;
defm MOV_X32 : Halves<32, Pair32, Half64>;
def : Legal<[extract_element], Pair16.Types # Pair32.Types>;

def MOV_JOIN_B64 : Inst<(outs Int64:$d), (ins Int32:$a, Int32:$b), "mov.b64 $d, {$a, $b}",
                        (or (zext $a), (shl (zext $b), 32))>;
def MOV_HIGH_B64 : Instruction<(outs Int32:$d), (ins Int64:$a), "{ .reg .b32 %other; mov.b64 {%other, $d}, $a; }",
                               [(trunc (srl $a, 32))]>;

// A double and its two words.
def ptx_join_double : SDNode<SDTypeProfile<(outs f64), (ins i32:$a, i32:$b)>>,
                      Means<[(bitcast (or (i64 (zext $a)), (shl (zext $b), 32)))]>;
def WordOfDouble : SDTypeProfile<(outs i32), (ins f64:$a)>;
def ptx_low_word : SDNode<WordOfDouble>, Means<[(trunc (i64 (bitcast $a)))]>;
def ptx_high_word : SDNode<WordOfDouble>, Means<[(trunc (srl (i64 (bitcast $a)), 32))]>;
def : NVVM<"lohi.i2d", ptx_join_double>;
def : NVVM<"d2i.lo", ptx_low_word>;
def : NVVM<"d2i.hi", ptx_high_word>;
def MOV_JOIN_F64 : Inst<(outs R64:$d), (ins I32:$a, I32:$b), "mov.b64 $d, {$a, $b}", (ptx_join_double $a, $b)>;
def MOV_LOW_F64 : Instruction<(outs R32:$d), (ins R64:$a), "{ .reg .b32 %other; mov.b64 {$d, %other}, $a; }",
                              [(ptx_low_word $a)]>;
def MOV_HIGH_F64 : Instruction<(outs R32:$d), (ins R64:$a), "{ .reg .b32 %other; mov.b64 {%other, $d}, $a; }",
                               [(ptx_high_word $a)]>;
