// Float instructions with modifiers that only intrinsics ask for.

defvar FtzChoices = [KeepDenormals, FlushDenormals];
defvar ShortFormats = [Half, HalfPair, Brain, BrainPair];

class HasFtz<FloatFormat format> {
  bit Holds = !ne(format.Kind.Types[0].Kind, BFloatKind);
}

// An instruction of `format` that has `.ftz` unless the format is bfloat. `meaning` lacks its last operand, the `Ftz`.
class MayFlush<FloatFormat format, dag operands, string before, string after, dag meaning>
    : Inst<(outs format.Kind:$d), !con(operands, !if(HasFtz<format>.Holds, (ins Ftz:$ftz), (ins))),
           before # !if(HasFtz<format>.Holds, "${ftz}", "") # after,
           !con(meaning, !setdagop(!if(HasFtz<format>.Holds, (ins $ftz), (ins KeepDenormals)), !getdagop(meaning)))>;

//===--- Sums and products that are clamped ---===//

defvar ThreeFloats = (ins FloatT:$a, FloatT:$b, FloatT:$c);
defvar RoundedFma = (fma_rounded FlushedA, FlushedB, FlushedC, $mode);
def ptx_fma_relu : ExplicitNode<ThreeFloats, (fmaximum RoundedFma, "0.0")>;
def ptx_fma_sat : ExplicitNode<ThreeFloats, (ptx_saturate RoundedFma, KeepDenormals)>;
def ptx_add_sat : ExplicitNode<TwoFloats, (ptx_saturate (fadd_rounded FlushedA, FlushedB, $mode), KeepDenormals)>;
def : Legal<[ptx_fma, ptx_fma_relu, ptx_fma_sat], [v2f16, v2bf16]>;

let Modifiers = (modifiers (RoundOf $mode):$round) in {
  def ADD_SAT_F32 : MayFlush<Single, (ins F32:$a, F32:$b, Round:$round), "add${round}", ".sat.f32 $d, $a, $b",
                             (ptx_add_sat $a, $b, $mode)>;
  def FMA_SAT_F32 : MayFlush<Single, (ins F32:$a, F32:$b, F32:$c, Round:$round), "fma${round}",
                             ".sat.f32 $d, $a, $b, $c", (ptx_fma_sat $a, $b, $c, $mode)>;
}
foreach name = ["add", "fma"] in foreach rounding = Roundings in foreach ftz = FtzChoices in
  def : NVVM<name # "." # rounding.Name # ftz.Text # ".sat.f", !cast<SDNode>("ptx_" # name # "_sat"), [rounding.Mode, ftz]>;

foreach format = ShortFormats in {
  defvar id = !toupper(format.Suffix);
  defvar operands = (ins format.Kind:$a, format.Kind:$b, format.Kind:$c);
  defvar rest = "." # format.Suffix # " $d, $a, $b, $c";
  def FMA_RELU_ # id : MayFlush<format, operands, "fma.rn", ".relu" # rest, (ptx_fma_relu $a, $b, $c, ToNearestEven)>,
                       Requires<[SM80]>;
  foreach ftz = !if(HasFtz<format>.Holds, FtzChoices, [KeepDenormals]) in {
    def : NVVM<"fma.rn" # ftz.Text # "." # format.Suffix, ptx_fma, [ToNearestEven, ftz]>;
    def : NVVM<"fma.rn" # ftz.Text # ".relu." # format.Suffix, ptx_fma_relu, [ToNearestEven, ftz]>;
  }
  if HasFtz<format>.Holds then {
    def FMA_FTZ_ # id : Ternary<"fma.rn.ftz." # format.Suffix, format.Kind,
                                (ptx_fma $a, $b, $c, ToNearestEven, FlushDenormals)>;
    def FMA_SAT_ # id : MayFlush<format, operands, "fma.rn", ".sat" # rest, (ptx_fma_sat $a, $b, $c, ToNearestEven)>;
    foreach ftz = FtzChoices in
      def : NVVM<"fma.rn" # ftz.Text # ".sat." # format.Suffix, ptx_fma_sat, [ToNearestEven, ftz]>;
    def ABS_FTZ_ # id : Unary<"abs.ftz." # format.Suffix, format.Kind, (ptx_abs_ftz $a)>, Requires<[NeedsPTX65]>;
  } else {
    def : NVVM<"neg." # format.Suffix, fneg>;
  }
}

//===--- Minimum and maximum ---===//

def NanMode : Enum;
def NumberWins : Member<NanMode, "">;
def NanWins : Member<NanMode, ".NaN">;

multiclass ExtremumVariants<string name, SDNode number, SDNode propagating> {
  defvar profile = SDTypeProfile<(outs FloatT), (ins FloatT:$a, FloatT:$b, NanMode:$nan, Ftz:$ftz)>;
  def ptx_ # !tolower(NAME) : SDNode<profile, [Lanewise]>,
      Means<[(select (const $nan), (propagating FlushedA, FlushedB), (number FlushedA, FlushedB))]>;
  defvar plain = !cast<SDNode>("ptx_" # !tolower(NAME));
  // Of the magnitudes, with the sign that their product has.
  defvar magnitude = (plain (fabs $a), (fabs $b), $nan, $ftz);
  def ptx_ # !tolower(NAME) # _xorsign : SDNode<profile, [Lanewise]>,
      Means<[(fcopysign magnitude, (fmul (fcopysign "1.0", $a), (fcopysign "1.0", $b)))]>;
  defvar signed = !cast<SDNode>("ptx_" # !tolower(NAME # "_xorsign"));
  def _legal : Legal<[plain, signed], [v2f16, v2bf16]>;

  foreach format = [Single] # ShortFormats in {
    defvar id = !toupper(format.Suffix);
    defvar operands = (ins format.Kind:$a, format.Kind:$b, NanMode:$nan);
    defvar rest = "." # format.Suffix # " $d, $a, $b";
    def _ # id : MayFlush<format, operands, name, "${nan}" # rest, (plain $a, $b, $nan)>, Requires<[SM80]>;
    def _XORSIGN_ # id : MayFlush<format, operands, name, "${nan}.xorsign.abs" # rest, (signed $a, $b, $nan)>,
                         Requires<[SM86, NeedsPTX72]>;
    foreach ftz = !if(HasFtz<format>.Holds, FtzChoices, [KeepDenormals]) in foreach nan = [NumberWins, NanWins] in {
      defvar start = "f" # name # ftz.Text # !tolower(nan.Text);
      defvar end = !if(format.Flushes, ".f", "." # format.Suffix);
      if !or(!not(format.Flushes), !eq(nan, NanWins)) then
        def : NVVM<start # end, plain, [nan, ftz]>;
      def : NVVM<start # ".xorsign.abs" # end, signed, [nan, ftz]>;
    }
  }
}
defm MIN_WITH : ExtremumVariants<"min", fminimumnum, fminimum>;
defm MAX_WITH : ExtremumVariants<"max", fmaximumnum, fmaximum>;

//===--- Narrowing ---===//

def Negatives : Enum;
def KeepNegatives : Member<Negatives, "">;
def Relu : Member<Negatives, ".relu">;
def Overflow : Enum;
def ToInfinity : Member<Overflow, "">;
def ToLargest : Member<Overflow, ".satfinite">;

defvar Narrowing = (ins Rounding:$mode, Negatives:$relu, Overflow:$overflow);
foreach formats = [[Half, HalfPair], [Brain, BrainPair]] in {
  defvar one = formats[0];
  defvar two = formats[1];
  defvar type = one.Kind.Types[0];
  defvar rounded = (type (fptrunc_rounded (select (const $relu), (fmaximum $a, "0.0"), $a), $mode));
  // The largest number comes just before infinity.
  defvar overflows = (and (const $overflow), (setcc (fabs rounded), "inf", SETOEQ));
  def ptx_narrow_ # one.Suffix : SDNode<SDTypeProfile<(outs type), !con((ins f32:$a), Narrowing)>>,
                                 Means<[(select overflows, (bitcast (sub (i16 (bitcast rounded)), 1)), rounded)]>;
  defvar single = NodeOf<"narrow_" # one.Suffix>.Node;
  def ptx_narrow_ # two.Suffix : SDNode<SDTypeProfile<(outs two.Kind.Types[0]), !con((ins f32:$a, f32:$b), Narrowing)>>,
      Means<[(build_vector (single $b, $mode, $relu, $overflow), (single $a, $mode, $relu, $overflow))]>;
  defvar pair = NodeOf<"narrow_" # two.Suffix>.Node;

  foreach overflow = [ToInfinity, ToLargest] in {
    defvar start = "cvt${round}${relu}" # overflow.Text # ".";
    defvar id = Identifier<overflow.Text>.Text;
    let Predicates = !if(!eq(overflow, ToLargest), [SM80, NeedsPTX81], [SM80]),
        Modifiers = (modifiers (RoundOf $mode):$round) in {
      def NARROW_ # !toupper(one.Suffix) # id : Inst<(outs one.Kind:$d), (ins F32:$a, Round:$round, Negatives:$relu),
                                                     start # one.Suffix # ".f32 $d, $a", (single $a, $mode, $relu, overflow)>;
      def NARROW_ # !toupper(two.Suffix) # id
          : Inst<(outs two.Kind:$d), (ins F32:$a, F32:$b, Round:$round, Negatives:$relu),
                 start # two.Suffix # ".f32 $d, $a, $b", (pair $a, $b, $mode, $relu, overflow)>;
    }
    foreach rounding = Roundings[0...1] in foreach relu = [KeepNegatives, Relu] in {
      defvar end = "." # rounding.Name # relu.Text # overflow.Text;
      if !ne(end, ".rn") then {
        def : NVVM<"f2" # one.Suffix # end, single, [rounding.Mode, relu, overflow]>;
        def : NVVM<"ff2" # two.Suffix # end, pair, [rounding.Mode, relu, overflow]>;
      }
    }
  }
}

// Pairs of 8-bit floats. The first source goes to the high byte.
def HasByteFloats : Condition<(any_of SM90, (all_of SM89, NeedsPTX81)), "sm_90, or sm_89 and ptx81">;
multiclass ByteFloatConversion<string name, Operand result, dag operands, string before, string after, string primitive> {
  defm "" : Direct<(outs result:$d), !con(operands, (ins Negatives:$relu)), before # "${relu}." # after, [], primitive,
                   [HasByteFloats]>;
  foreach relu = [KeepNegatives, Relu] in
    def : NVVM<name # ".rn" # relu.Text, !cast<SDNode>("ptx_" # !tolower(NAME)), [relu]>;
}
foreach format = ["e4m3", "e5m2"] in {
  defvar pair = format # "x2";
  defvar id = !toupper(pair);
  defm CVT_ # id # _F32 : ByteFloatConversion<"ff.to." # pair, Int16, (ins F32:$a, F32:$b), "cvt.rn.satfinite",
                                              pair # ".f32 $d, $a, $b", "to_" # format>;
  defm CVT_ # id # _F16X2 : ByteFloatConversion<"f16x2.to." # pair, Int16, (ins F16x2:$a), "cvt.rn.satfinite",
                                                pair # ".f16x2 $d, $a", "to_" # format>;
  defm CVT_F16X2_ # id : ByteFloatConversion<pair # ".to.f16x2", F16x2, (ins Int16:$a), "cvt.rn",
                                             "f16x2." # pair # " $d, $a", "from_" # format>;
}
