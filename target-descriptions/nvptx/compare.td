// Comparisons.

def CompareMode : Enum;
foreach mode = ["eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"] in
  def Cmp_ # mode : Member<CompareMode, "." # mode>;

defvar ComparedInts = [i16, i32, i64];
defvar ComparedFloats = [f16, bf16, f32, f64, v2f16, v2bf16];

// SETULT and its kin mean unsigned on integers, which the type says, and unordered on floats, which the mode says.
def CompareModeOf : KeyedTable<[CondCode, TypeKey], CompareMode> {
  let Partial = true;
  let Rows = [
    (row SETEQ, ?, Cmp_eq),
    (row SETNE, ?, Cmp_ne),
    (row SETLT, ?, Cmp_lt),
    (row SETLE, ?, Cmp_le),
    (row SETGT, ?, Cmp_gt),
    (row SETGE, ?, Cmp_ge),

    (row SETULT, ComparedInts, Cmp_lt),
    (row SETULE, ComparedInts, Cmp_le),
    (row SETUGT, ComparedInts, Cmp_gt),
    (row SETUGE, ComparedInts, Cmp_ge),

    (row SETOEQ, ComparedFloats, Cmp_eq),
    (row SETONE, ComparedFloats, Cmp_ne),
    (row SETOLT, ComparedFloats, Cmp_lt),
    (row SETOLE, ComparedFloats, Cmp_le),
    (row SETOGT, ComparedFloats, Cmp_gt),
    (row SETOGE, ComparedFloats, Cmp_ge),
    (row SETUEQ, ComparedFloats, Cmp_equ),
    (row SETUNE, ComparedFloats, Cmp_neu),
    (row SETULT, ComparedFloats, Cmp_ltu),
    (row SETULE, ComparedFloats, Cmp_leu),
    (row SETUGT, ComparedFloats, Cmp_gtu),
    (row SETUGE, ComparedFloats, Cmp_geu),
    (row SETO, ComparedFloats, Cmp_num),
    (row SETUO, ComparedFloats, Cmp_nan),
  ];
}

defvar Equalities = [SETEQ, SETNE];
defvar SignedOrders = [SETLT, SETLE, SETGT, SETGE];
defvar UnsignedOrders = [SETULT, SETULE, SETUGT, SETUGE];
def CompareTypeOf : KeyedTable<[CondCode, TypeKey], DataType> {
  let Partial = true;
  let Rows = [
    (row Equalities, i16, Type_b16), (row SignedOrders, i16, Type_s16), (row UnsignedOrders, i16, Type_u16),
    (row Equalities, i32, Type_b32), (row SignedOrders, i32, Type_s32), (row UnsignedOrders, i32, Type_u32),
    (row Equalities, i64, Type_b64), (row SignedOrders, i64, Type_s64), (row UnsignedOrders, i64, Type_u64),
  ];
}

// f16 follows the mode of f32. f64 and bfloat have no `.ftz`.
defvar FlushingCompares = [f32, f16, v2f16];
def CompareFtzOf : KeyedTable<[TypeKey, Number], Ftz> {
  let Rows = [(row FlushingCompares, 1, FlushDenormals), (row ?, ?, KeepDenormals)];
}

defvar ModeOfCompare = (CompareModeOf $cc, (type_of $a));

foreach width = [16, 32, 64] in {
  defvar type = ByWidth<"I", width>.Kind;
  def SETP_I # width : Inst<(outs Pred:$p), (ins type:$a, type:$b, CompareMode:$mode, DataType:$type),
                            "setp${mode}${type} $p, $a, $b", (setcc $a, $b, $cc)>,
                       WithModifiers<(modifiers ModeOfCompare:$mode, (CompareTypeOf $cc, (type_of $a)):$type)>;
}

class FloatCompare<FloatFormat format, dag results, string destination, SDNode node>
    : Inst<results, (ins format.Kind:$a, format.Kind:$b, CompareMode:$mode, Ftz:$ftz),
           "setp${mode}${ftz}." # format.Suffix # " " # destination # ", $a, $b", (node $a, $b, $cc)>,
      WithModifiers<(modifiers ModeOfCompare:$mode, (CompareFtzOf (type_of $a), (flushes_f32)):$ftz)>,
      Requires<format.Arithmetic>;

foreach format = [Single, Double, Half, Brain] in
  def SETP_ # !toupper(format.Suffix) : FloatCompare<format, (outs Pred:$p), "$p", setcc>;
foreach format = [HalfPair, BrainPair] in
  def SETP_ # !toupper(format.Suffix) : FloatCompare<format, (outs Pred:$p, Pred:$q), "$p|$q", setcc_pair>;
def : Promote<[setcc], [bf16], f32>;
