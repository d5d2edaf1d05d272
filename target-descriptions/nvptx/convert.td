// Conversions.

//===--- Between integers ---===//

foreach pair = [[16, 32], [16, 64], [32, 64]] in {
  defvar narrow = ByWidth<"I", pair[0]>.Kind;
  defvar wide = ByWidth<"I", pair[1]>.Kind;
  def CVT_U # pair[1] # _U # pair[0] : Unary<"cvt.u" # pair[1] # ".u" # pair[0], wide, (zext $a), narrow>;
  def CVT_S # pair[1] # _S # pair[0] : Unary<"cvt.s" # pair[1] # ".s" # pair[0], wide, (sext $a), narrow>;
  def CVT_U # pair[0] # _U # pair[1] : Unary<"cvt.u" # pair[0] # ".u" # pair[1], narrow, (trunc $a), wide>;
}

// The source may be in a wider register than its type.
foreach pair = [[8, 16], [8, 32], [16, 32], [8, 64], [16, 64], [32, 64]] in
  def EXTEND_S # pair[1] # _S # pair[0] : Unary<"cvt.s" # pair[1] # ".s" # pair[0], ByWidth<"Int", pair[1]>.Kind,
                                                (sext_inreg $a, pair[0])>;
def : Legal<[sext_inreg], [i16, i32, i64]>;
def sext_inreg_any : Pat<(sext_inreg $a, imm:$c),
                         (sra (shl $a, (const (sub (bit_width $a), $c))), (const (sub (bit_width $a), $c)))>;

//===--- Between floats ---===//

defvar FtzByMode = (modifiers (flushes_f32):$ftz);

def CVT_F32_F16 : Unary<"cvt.f32.f16", F32, (fpext $a), F16>;
def CVT_F64_F16 : Unary<"cvt.f64.f16", F64, (fpext $a), F16>;
def CVT_F32_BF16 : Unary<"cvt.f32.bf16", F32, (fpext $a), BF16>, Requires<[SM90]>;
def CVT_F64_F32 : Inst<(outs F64:$d), (ins F32:$a, Ftz:$ftz), "cvt${ftz}.f64.f32 $d, $a", (fpext $a)>,
                  WithModifiers<FtzByMode>;

def CVT_F16_F32 : Unary<"cvt.rn.f16.f32", F16, (fptrunc $a), F32>;
def CVT_F16_F64 : Unary<"cvt.rn.f16.f64", F16, (fptrunc $a), F64>;
def CVT_BF16_F32 : Unary<"cvt.rn.bf16.f32", BF16, (fptrunc $a), F32>, Requires<[SM80]>;
def CVT_BF16_F64 : Unary<"cvt.rn.bf16.f64", BF16, (fptrunc $a), F64>, Requires<[SM90]>;

def ptx_narrow : SDNode<SDTypeProfile<(outs f32), (ins f64:$a, Rounding:$mode, Ftz:$ftz)>>,
                 Means<[Flushed<(f32 (fptrunc_rounded $a, $mode))>.Dag]>;
def CVT_F32_F64 : Inst<(outs F32:$d), (ins F64:$a, Round:$round, Ftz:$ftz), "cvt${round}${ftz}.f32.f64 $d, $a",
                       (ptx_narrow $a, $mode, $ftz)>,
                  WithModifiers<(modifiers (RoundOf $mode):$round)>;
def narrow_double : Pat<(f32 (fptrunc f64:$a)), (ptx_narrow $a, ToNearestEven, ModeFtz)>;
def narrow_with_rounding : Pat<(f32 (fptrunc_rounded f64:$a, $mode)), (ptx_narrow $a, $mode, KeepDenormals)>;
foreach rounding = Roundings in {
  def : NVVM<"d2f." # rounding.Name, ptx_narrow, [rounding.Mode, KeepDenormals]>;
  def : NVVM<"d2f." # rounding.Name # ".ftz", ptx_narrow, [rounding.Mode, FlushDenormals]>;
}

// The first source goes to the high half.
foreach format = [HalfPair, BrainPair] in {
  defvar element = !if(!eq(format, HalfPair), f16, bf16);
  defvar packed = (build_vector (element (fptrunc $b)), (fptrunc $a));
  def CVT_ # !toupper(format.Suffix) # _F32 : Binary<"cvt.rn." # format.Suffix # ".f32", format.Kind, packed, F32>,
                                              Requires<[SM80]>;
  def ptx_pack_ # element : SDNode<SDTypeProfile<(outs format.Kind.Types[0]), (ins f32:$a, f32:$b)>>, Means<[packed]>;
  def : NVVM<"ff2" # format.Suffix # ".rn", !cast<SDNode>("ptx_pack_" # element)>;
}
def : NVVM<"f2f16.rn", fptrunc>;
def : NVVM<"f2bf16.rn", fptrunc>;
def ptx_half_bits : SDNode<SDTypeProfile<(outs i16), (ins f32:$a)>>, Means<[(bitcast (f16 (fptrunc $a)))]>;
def : NVVM<"f2h.rn", ptx_half_bits>;

// To ten bits of fraction, with ties away from zero.
def ptx_to_tf32 : SDNode<SDTypeProfile<(outs i32), (ins f32:$a)>>,
                  Means<[(and (select (setcc $a, $a, SETUO), 0x7fffffff, (add (bitcast $a), 0x1000)), 0xffffe000)]>;
def : NVVM<"f2tf32.rna", ptx_to_tf32>;
def CVT_TF32_F32 : Unary<"cvt.rna.tf32.f32", I32, (ptx_to_tf32 $a), F32>, Requires<[SM80]>;

//===--- To a whole number, and into the range from 0 to 1 ---===//

def ptx_integral : ExplicitNode<OneFloat, (fintegral_rounded FlushedA, $mode)>;
defvar IntegerRoundByMode = (modifiers (IntegerRoundOf $mode):$round);

// A conversion from `format` that has an integer rounding, and `.ftz` if it is from f32.
class RoundingConversion<string to, Operand result, FloatFormat format, SDNode node>
    : Inst<(outs result:$d), !con((ins format.Kind:$a, IntegerRound:$round), !if(format.Flushes, (ins Ftz:$ftz), (ins))),
           "cvt${round}" # !if(format.Flushes, "${ftz}.", ".") # to # "." # format.Suffix # " $d, $a",
           !if(format.Flushes, (node $a, $mode, $ftz), (node $a, $mode, KeepDenormals))>,
      WithModifiers<IntegerRoundByMode>, Requires<format.Arithmetic>;

class Integral<string name, SDNode node, Member mode> {
  string Name = name;
  SDNode Node = node;
  Member Mode = mode;
}
defvar Integrals = [Integral<"round", froundeven, ToNearestEven>, Integral<"trunc", ftrunc, TowardZero>,
                    Integral<"floor", ffloor, Downward>, Integral<"ceil", fceil, Upward>];
foreach format = [Single, Double, Half, Brain] in {
  defvar type = format.Kind;
  defvar ftz = !if(format.Flushes, ModeFtz, (const KeepDenormals));
  def CVT_INTEGRAL_ # !toupper(format.Suffix) : RoundingConversion<format.Suffix, type, format, ptx_integral>;
  foreach integral = Integrals in {
    defvar node = integral.Node;
    def node # _ # format.Suffix : Pat<(node type:$a), (ptx_integral $a, integral.Mode, ftz)>, Requires<format.Arithmetic>;
  }
}
def : Promote<[froundeven, ftrunc, ffloor, fceil, fround], [bf16], f32>;
foreach integral = Integrals in {
  def : NVVM<integral.Name # ".f", ptx_integral, [integral.Mode, KeepDenormals]>;
  def : NVVM<integral.Name # ".ftz.f", ptx_integral, [integral.Mode, FlushDenormals]>;
  def : NVVM<integral.Name # ".d", ptx_integral, [integral.Mode, KeepDenormals]>;
}

def ptx_saturate : SDNode<FlushingUnary>, Means<[(fminimumnum (fmaximumnum FlushedA, "0.0"), "1.0")]>;
def : NVVM<"saturate.f", ptx_saturate, [KeepDenormals]>;
def : NVVM<"saturate.ftz.f", ptx_saturate, [FlushDenormals]>;
def : NVVM<"saturate.d", ptx_saturate, [KeepDenormals]>;
def CVT_SAT_F32 : Inst<(outs F32:$d), (ins F32:$a, Ftz:$ftz), "cvt${ftz}.sat.f32.f32 $d, $a", (ptx_saturate $a, $ftz)>;
def CVT_SAT_F64 : Unary<"cvt.sat.f64.f64", F64, (ptx_saturate $a, KeepDenormals)>;

//===--- Between floats and integers ---===//

// The result is clamped. A NaN gives 0, or only the top bit if either side has 64 bits.
defvar ResultForNaN = (const (shl (any_of (equal (bit_width $a), 64), (equal (bit_width $self), 64)),
                                  (sub (bit_width $self), 1)));
class ToInteger<SDNode clamp>
    : SDNode<SDTypeProfile<(outs IntT), (ins FloatT:$a, Rounding:$mode, Ftz:$ftz)>>,
      Means<[(select (setcc $a, $a, SETUO), ResultForNaN, (clamp (fintegral_rounded FlushedA, $mode)))]>;
def ptx_to_signed : ToInteger<fptosi_sat>;
def ptx_to_unsigned : ToInteger<fptoui_sat>;

class Signedness<string letter, SDNode explicit, SDNode plain, SDNode saturating, SDNode back, SDNode rounded> {
  string Letter = letter;
  SDNode Explicit = explicit;
  SDNode Plain = plain;
  SDNode Saturating = saturating;
  SDNode Back = back;
  SDNode Rounded = rounded;
}
def SignedIntegers : Signedness<"s", ptx_to_signed, fptosi, fptosi_sat, sitofp, sitofp_rounded>;
def UnsignedIntegers : Signedness<"u", ptx_to_unsigned, fptoui, fptoui_sat, uitofp, uitofp_rounded>;
def ConvertedInt : TypeList<[i16, i32, i64]>;
def NarrowInt : TypeList<[i16, i32]>;

foreach sign = [SignedIntegers, UnsignedIntegers] in {
  defvar explicit = sign.Explicit;
  defvar plain = sign.Plain;
  defvar saturating = sign.Saturating;
  defvar back = sign.Back;
  defvar rounded = sign.Rounded;
  foreach format = [Single, Double, Half, Brain] in let Predicates = format.Arithmetic in {
    defvar type = format.Kind;
    defvar truncated = (explicit $a, TowardZero, !if(format.Flushes, ModeFtz, (const KeepDenormals)));
    foreach width = [16, 32, 64] in {
      defvar integer = ByWidth<"I", width>.Kind;
      defvar name = sign.Letter # width;
      def CVT_ # !toupper(name # "_" # format.Suffix) : RoundingConversion<name, integer, format, explicit>;
      def CVT_ # !toupper(format.Suffix # "_" # name)
          : Inst<(outs type:$d), (ins integer:$a, Round:$round), "cvt${round}." # format.Suffix # "." # name # " $d, $a",
                 (rounded $a, $mode)>,
            WithModifiers<(modifiers (RoundOf $mode):$round)>;
    }
    def plain # _ # format.Suffix : Pat<(ConvertedInt (plain type:$a)), truncated>;
    def back # _ # format.Suffix : Pat<(type (back ConvertedInt:$a)), (rounded $a, ToNearestEven)>;
    if !ne(format, Double) then
      def saturating # _ # format.Suffix : Pat<(NarrowInt (saturating type:$a)), truncated>;
  }
  def : Promote<[plain, saturating], [bf16], f32>;

  defvar prefix = !if(!eq(sign, SignedIntegers), "", "u");
  foreach integer = [prefix # "i", prefix # "ll"] in foreach rounding = Roundings in {
    def : NVVM<"f2" # integer # "." # rounding.Name, explicit, [rounding.Mode, KeepDenormals]>;
    def : NVVM<"f2" # integer # "." # rounding.Name # ".ftz", explicit, [rounding.Mode, FlushDenormals]>;
    def : NVVM<"d2" # integer # "." # rounding.Name, explicit, [rounding.Mode, KeepDenormals]>;
    def : NVVM<integer # "2f." # rounding.Name, rounded, [rounding.Mode]>;
    def : NVVM<integer # "2d." # rounding.Name, rounded, [rounding.Mode]>;
  }
}
