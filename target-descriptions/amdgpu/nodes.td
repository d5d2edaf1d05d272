// The nodes of LLVM's `AMDGPUISD` enum that touch no memory, in its order. `memory/nodes.td` continues it.

class IsPrimitive<string name> {
  string Primitive = name;
}
class IsOpaque<string reason> {
  string Opaque = reason;
}

class NodeWith<dag results, dag operands, list<SDNodeProperty> properties = []>
    : SDNode<SDTypeProfile<results, operands>, properties>;
class PureNode<SDTypeProfile profile, dag meaning, list<SDNodeProperty> properties = []>
    : SDNode<profile, properties>, Means<[meaning]>;
class ApproximateNode<SDTypeProfile profile, dag exact, string bound> : PureNode<profile, exact> {
  let ErrorBound = bound;
}

// A node that only holds its place in the enum: nothing makes it.
class ReservedNode<string reason, list<SDNodeProperty> properties = []>
    : SDNode<NoOperands, properties # [Variadic]>, IsOpaque<reason>;
class MarkerNode<list<SDNodeProperty> properties = []> : ReservedNode<"it marks a place in the enum", properties>;
class R600Node<list<SDNodeProperty> properties = []> : ReservedNode<"only R600 has it", properties>;
class RetiredNode<list<SDNodeProperty> properties = []> : ReservedNode<"LLVM no longer makes it", properties>;
class TransferNode : ReservedNode<"calls and returns are the generic `pinned` and `ret`", [SideEffects]>;
class ExecMaskNode : ReservedNode<"exec masks are made after selection", [SideEffects, Convergent]>;

def WordUnary : SDTypeProfile<(outs i32), (ins i32:$a)>;
def WordBinary : SDTypeProfile<(outs i32), (ins i32:$a, i32:$b)>;
def WordTernary : SDTypeProfile<(outs i32), (ins i32:$a, i32:$b, i32:$c)>;

def FIRST_NUMBER : MarkerNode;
def UMUL : PureNode<WordBinary, (mul $a, $b), [Commutative]>;

//===--- Control ---===//

def BRANCH_COND : R600Node;
def CALL : TransferNode;
def TC_RETURN : TransferNode;
def TC_RETURN_GFX : TransferNode;
def TC_RETURN_CHAIN : TransferNode;
def TRAP : NodeWith<(outs), (ins i32:$id), [SideEffects]>, IsPrimitive<"trap">;
def IF : ExecMaskNode;
def ELSE : ExecMaskNode;
def LOOP : ExecMaskNode;
def ENDPGM : SDNode<NoOperands, [SideEffects]>, IsPrimitive<"end_wave">;
def ENDPGM_TRAP : SDNode<NoOperands, [SideEffects]>, IsPrimitive<"end_wave">;
// Aborts the queue even where the hardware ignores `s_trap 2`.
def SIMULATED_TRAP : SDNode<NoOperands, [SideEffects]>, IsPrimitive<"trap">;
def RETURN_TO_EPILOG : TransferNode;
def RET_GLUE : TransferNode;
def WAVE_ADDRESS : ReservedNode<"scratch addresses are always those of one lane">;
def DWORDADDR : R600Node;

//===--- Floats ---===//

// Just below an integer the difference would round to 1.
defvar AboveFloor = (fsub $a, (ffloor $a));
def FRACT : PureNode<FloatUnary,
                     (select (setcc AboveFloor, "1.0", SETOEQ), (fadd_rounded $a, "1.0", TowardZero), AboveFloor)>;
def CLAMP : PureNode<FloatUnary, (fminnum (fmaxnum $a, "0.0"), "1.0")>;
// The comparison's result in each active lane, as the bits of an integer.
def SETCC : NodeWith<(outs IntT), (ins ValueT:$a, ValueT:$b, CondCode:$cc), [Convergent, Uniform]>,
            IsPrimitive<"ballot_of_comparison">;
def SETREG : NodeWith<(outs), (ins i32:$value, i32:$bits), [SideEffects]>, IsOpaque<"it writes a hardware register">;
def DENORM_MODE : NodeWith<(outs), (ins i32:$mode), [SideEffects]>, IsPrimitive<"set_denormal_mode">;
// These two stay between the changes of mode around them.
def FMA_W_CHAIN : SDNode<FloatTernary, [SideEffects]>, IsPrimitive<"fma_in_current_mode">;
def FMUL_W_CHAIN : SDNode<FloatBinary, [SideEffects]>, IsPrimitive<"fmul_in_current_mode">;

defvar TurnsToRadians = (fmul $a, "6.283185307179586");
def COS_HW : ApproximateNode<FloatUnary, (fcos TurnsToRadians), "none is documented">;
def SIN_HW : ApproximateNode<FloatUnary, (fsin TurnsToRadians), "none is documented">;
def FMAX_LEGACY : PureNode<FloatBinary, (select (setcc $a, $b, SETOGT), $a, $b)>;
def FMIN_LEGACY : PureNode<FloatBinary, (select (setcc $a, $b, SETOLT), $a, $b)>;

class OfThree<SDTypeProfile profile, SDNode node> : PureNode<profile, (node (node $a, $b), $c)>;
class MedianNode<SDTypeProfile profile, SDNode least, SDNode most>
    : PureNode<profile, (most (least $a, $b), (least (most $a, $b), $c))>;
def FMAX3 : OfThree<FloatTernary, fmaxnum>;
def SMAX3 : OfThree<IntTernary, smax>;
def UMAX3 : OfThree<IntTernary, umax>;
def FMIN3 : OfThree<FloatTernary, fminnum>;
def SMIN3 : OfThree<IntTernary, smin>;
def UMIN3 : OfThree<IntTernary, umin>;
def FMED3 : PureNode<FloatTernary, (select (or (setcc $a, $b, SETUO), (setcc $c, $c, SETUO)), (FMIN3 $a, $b, $c),
                                           (fmaxnum (fminnum $a, $b), (fminnum (fmaxnum $a, $b), $c)))>;
def SMED3 : MedianNode<IntTernary, smin, smax>;
def UMED3 : MedianNode<IntTernary, umin, umax>;
def FMAXIMUM3 : OfThree<FloatTernary, fmaximum>;
def FMINIMUM3 : OfThree<FloatTernary, fminimum>;

class HalfProduct<int lane> {
  dag Dag = (fmul (f32 (fpext (f16 (extract_element $a, (i32 lane))))),
                  (f32 (fpext (f16 (extract_element $b, (i32 lane))))));
}
defvar HalfDot = (fadd (fadd HalfProduct<0>.Dag, HalfProduct<1>.Dag), $c);
def FDOT2 : ApproximateNode<SDTypeProfile<(outs f32), (ins v2f16:$a, v2f16:$b, f32:$c, i1:$clamp)>,
                            (select $clamp, (CLAMP HalfDot), HalfDot), "its roundings are not documented">;
def URECIP : R600Node;

// The steps of a division. The first scales `a`, which is one of the other two, away from the ends of the range. The
// second is an `fma` that undoes that if `scaled`, and the third gives the results for zeros, infinities and NaNs.
def DIV_SCALE : NodeWith<(outs FloatT, i1), (ins FloatT:$a, FloatT:$denominator, FloatT:$numerator)>,
                IsPrimitive<"div_scale">;
def DIV_FMAS : NodeWith<(outs FloatT), (ins FloatT:$a, FloatT:$b, FloatT:$c, i1:$scaled)>, IsPrimitive<"div_fmas">;
def DIV_FIXUP : NodeWith<(outs FloatT), (ins FloatT:$quotient, FloatT:$denominator, FloatT:$numerator)>,
                IsPrimitive<"div_fixup">;
def FMAD_FTZ : PureNode<FloatTernary, (fflush (fadd (fflush (fmul (fflush $a), (fflush $b))), (fflush $c)))>;

defvar SpecialFunctionBound = "1 ulp, and on f32 a denormal is read and written as zero. On f64, 2^29 ulp";
def RCP : ApproximateNode<FloatUnary, (fdiv "1.0", $a), SpecialFunctionBound>;
def RSQ : ApproximateNode<FloatUnary, (fdiv "1.0", (fsqrt $a)), SpecialFunctionBound>;
def RCP_LEGACY : PureNode<FloatUnary, (select (setcc (fabs (RCP $a)), "inf", SETOEQ), "0.0", (RCP $a))>;
def RCP_IFLAG : ApproximateNode<FloatUnary, (fdiv "1.0", $a), SpecialFunctionBound>;
def LOG : ApproximateNode<FloatUnary, (flog2 $a), SpecialFunctionBound>;
def EXP : ApproximateNode<FloatUnary, (fexp2 $a), SpecialFunctionBound>;
def FMUL_LEGACY : PureNode<FloatBinary,
                           (select (or (setcc $a, "0.0", SETOEQ), (setcc $b, "0.0", SETOEQ)), "0.0", (fmul $a, $b))>;
def RSQ_CLAMP : SDNode<FloatUnary>, IsPrimitive<"finite_rsq">;
// As `is_fpclass`, but `mask` need not be a constant.
def FP_CLASS : NodeWith<(outs i1), (ins FloatT:$a, i32:$mask)>, Means<[(is_fpclass $a, $mask)]>;
def DOT4 : R600Node;

//===--- Integers ---===//

def CARRY : PureNode<WordBinary, (zext (setcc (add $a, $b), $a, SETULT))>;
def BORROW : PureNode<WordBinary, (zext (setcc $a, $b, SETULT))>;

// `c` bits of `a`, from bit `b` on.
defvar FieldWidth = (and $c, 31);
defvar AboveField = (and (sub 32, $c), 31);
def BFE_U32 : PureNode<WordTernary, (and (srl $a, (and $b, 31)), (sub (shl 1, FieldWidth), 1))>;
def BFE_I32 : PureNode<WordTernary, (select (setcc FieldWidth, 0, SETEQ), 0,
                                            (sra (shl (sra $a, (and $b, 31)), AboveField), AboveField))>;
def BFI : PureNode<WordTernary, (or (and $a, $b), (and (xor $a, -1), $c))>;
def BFM : PureNode<WordBinary, (shl (sub (shl 1, (and $a, 31)), 1), (and $b, 31))>;
def FFBH_U32 : PureNode<WordUnary, (select (setcc $a, 0, SETEQ), -1, (ctlz $a))>;
def FFBH_I32 : PureNode<WordUnary, (FFBH_U32 (xor $a, (sra $a, 31)))>;
def FFBL_B32 : PureNode<WordUnary, (select (setcc $a, 0, SETEQ), -1, (cttz $a))>;

def MUL_U24 : PureNode<WordBinary, (mul (and $a, 0xffffff), (and $b, 0xffffff)), [Commutative]>;
def MUL_I24 : PureNode<WordBinary, (mul (sext_inreg $a, 24), (sext_inreg $b, 24)), [Commutative]>;
let ResultBits = 16 in
def MULHI_U24 : PureNode<WordBinary, (mulhu (and $a, 0xffffff), (and $b, 0xffffff)), [Commutative]>;
def MULHI_I24 : PureNode<WordBinary, (mulhs (sext_inreg $a, 24), (sext_inreg $b, 24)), [Commutative]>;
def MAD_U24 : PureNode<WordTernary, (add (MUL_U24 $a, $b), $c)>;
def MAD_I24 : PureNode<WordTernary, (add (MUL_I24 $a, $b), $c)>;
// The second result is bit 64 of the exact sum.
class WideMultiplyAdd<SDNode extend> : NodeWith<(outs i64, i1), (ins i32:$a, i32:$b, i64:$c)> {
  defvar exact = (i128 (add (mul (i128 (extend $a)), (i128 (extend $b))), (i128 (extend $c))));
  let Meaning = [(trunc exact), (trunc (i128 (srl exact, 64)))];
}
def MAD_U64_U32 : WideMultiplyAdd<zext>;
def MAD_I64_I32 : WideMultiplyAdd<sext>;

// A byte of `c` picks a byte of `b` (0 to 3) or `a` (4 to 7), the sign of one of their halves (8 to 11), 0 (12) or 255.
class PermutedByte<int position> {
  defvar both = (i64 (or (shl (i64 (zext $a)), 32), (i64 (zext $b))));
  defvar selector = (i32 (and (srl $c, position), 255));
  defvar byte = (i32 (trunc (srl both, (i64 (zext (and (shl selector, 3), 63))))));
  defvar sign = (i32 (sext (i1 (trunc (srl both, (i64 (zext (or (and (shl selector, 4), 48), 15))))))));
  defvar fill = (select (setcc selector, 12, SETULT), sign, (i32 (sext (setcc selector, 12, SETNE))));
  dag Dag = (shl (and (select (setcc selector, 8, SETULT), byte, fill), 255), position);
}
def PERM : PureNode<WordTernary, (or (or PermutedByte<0>.Dag, PermutedByte<8>.Dag),
                                     (or PermutedByte<16>.Dag, PermutedByte<24>.Dag))>;

foreach name = ["TEXTURE_FETCH", "R600_EXPORT", "CONST_ADDRESS", "REGISTER_LOAD", "REGISTER_STORE"] in
  def name : R600Node;
foreach suffix = ["", "B", "D", "L"] in def SAMPLE # suffix : RetiredNode;

//===--- Conversions ---===//

def WordToFloat : SDTypeProfile<(outs f32), (ins i32:$a)>;
foreach byte = !range(4) in
  def CVT_F32_UBYTE # byte : PureNode<WordToFloat, (uitofp (and (srl $a, !mul(8, byte)), 255))>;

def CVT_PKRTZ_F16_F32 : PureNode<SDTypeProfile<(outs v2f16), (ins f32:$a, f32:$b)>,
                                 (build_vector (f16 (fptrunc_rounded $a, TowardZero)),
                                               (f16 (fptrunc_rounded $b, TowardZero)))>;
def FloatsToPair : SDTypeProfile<(outs v2i16), (ins f32:$a, f32:$b)>;
def CVT_PKNORM_I16_F32 : PureNode<FloatsToPair,
  (build_vector (i16 (smax (fptosi_sat (froundeven (fmul $a, "32767.0"))), -32767)),
                (i16 (smax (fptosi_sat (froundeven (fmul $b, "32767.0"))), -32767)))>;
def CVT_PKNORM_U16_F32 : PureNode<FloatsToPair, (build_vector (i16 (fptoui_sat (froundeven (fmul $a, "65535.0")))),
                                                              (i16 (fptoui_sat (froundeven (fmul $b, "65535.0")))))>;
def WordsToPair : SDTypeProfile<(outs v2i16), (ins i32:$a, i32:$b)>;
def CVT_PK_I16_I32 : PureNode<WordsToPair, (build_vector (i16 (trunc (smin (smax $a, -32768), 32767))),
                                                         (i16 (trunc (smin (smax $b, -32768), 32767))))>;
def CVT_PK_U16_U32 : PureNode<WordsToPair, (build_vector (i16 (trunc (umin $a, 65535))),
                                                         (i16 (trunc (umin $b, 65535))))>;
def FP_TO_FP16 : PureNode<SDTypeProfile<(outs i32), (ins f32:$a)>, (zext (i16 (bitcast (f16 (fptrunc $a)))))>;

def BUILD_VERTICAL_VECTOR : R600Node;
def CONST_DATA_PTR : R600Node;
// The address of `symbol`, found from the program counter.
def PC_ADD_REL_OFFSET : PureNode<SDTypeProfile<(outs i64), (ins i64:$symbol)>, (value $symbol)>;
def LDS : ReservedNode<"no linker lays out LDS">;
def FPTRUNC_ROUND_UPWARD : PureNode<FloatToFloat, (fptrunc_rounded $a, Upward)>;
def FPTRUNC_ROUND_DOWNWARD : PureNode<FloatToFloat, (fptrunc_rounded $a, Downward)>;
def DUMMY_CHAIN : R600Node;
