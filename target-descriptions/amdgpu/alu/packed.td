// Arithmetic on two `f32` in a pair of registers.

def : Legal<[build_vector, extract_element], [v2f32]>;
def pair_of_singles : Pat<(v2f32 (build_vector f32:$a, $b)), (register_tuple $a, $b)>;
def single_of_pair : Pat<(f32 (extract_element v2f32:$a, (i32 imm:$index))), (subregister $a, $index)>;
def negated_singles : Pat<(fneg v2f32:$a), (register_tuple (xor LowWordA, 0x80000000), (xor HighWordA, 0x80000000))>;

// An operand that is the same in both lanes is one register. Once that is assigned, the pass `splats` names the aligned
// pair that it is in.
def SrcV2F32 : InBanks<[VGPR, SGPR], [v2f32]>;
class PairForms<int sign> {
  defvar forms = [(v2f32 (build_vector (f32 (extract_element $x, 1)), (extract_element $x, 0))),
                  (v2f32 (build_vector f32:$x, $x)), (v2f32 $x)];
  defvar modifiers = [!or(LOW_FROM_HIGH, HIGH_FROM_LOW), HIGH_FROM_LOW, 0];
  list<Alternative> All =
      !foreach(i, !range(forms), Modifies<!if(sign, (v2f32 (fneg forms[i])), forms[i]), !or(sign, modifiers[i])>);
}
def amd_splat : PureNode<SDTypeProfile<(outs v2f32), (ins f32:$a)>, (build_vector $a, $a)>;
def PackedF32 : PackedModified<[v2f32], SrcV2F32,
                               [Modifies<(amd_splat $x), HIGH_FROM_LOW>] # PairForms<!or(NEG_LOW,
                                   NEG_HIGH)>.All # PairForms<0>.All>;

class OnSinglePairs<list<int> opcodes, int sources, dag meaning>
    : VOP3P<opcodes, [VgprB64], !listsplat(PackedF32, sources), [(v2f32 meaning)]>, Needs<[HasPackedF32]> {
  // The modifiers to flip, so that both lanes come from the other register.
  int OtherHalf = !or(LOW_FROM_HIGH, HIGH_FROM_LOW);
}
def : Export<"OnSinglePairs", ["$opcode", "OtherHalf"]>;
def V_PK_ADD_F32 : OnSinglePairs<[0x32, -1, -1], 2, (fadd $a, $b)>;
def V_PK_MUL_F32 : OnSinglePairs<[0x31, -1, -1], 2, (fmul $a, $b)>;
def V_PK_FMA_F32 : OnSinglePairs<[0x30, -1, -1], 3, (fma $a, $b, $c)>;

defvar SplatOfK = (amd_splat (f32 (const $k)));
defvar KIsSplat = [(equal (srl $k, 32), (and $k, 0xffffffff))];
foreach node = [fadd, fmul] in def node # _of_splat : Pat<(node v2f32:$a, imm:$k), (node $a, SplatOfK), KIsSplat>;
def factor_is_splat : Pat<(fma v2f32:$a, imm:$k, $c), (fma $a, SplatOfK, $c), KIsSplat>;
def addend_is_splat : Pat<(fma v2f32:$a, $b, imm:$k), (fma $a, $b, SplatOfK), KIsSplat>;
