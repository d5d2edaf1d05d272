// Matrix products across a warp whose layout of the elements among the lanes is not public.

def MatrixShape : Enum;
foreach shape = ["m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8"] in
  def Shape_ # shape : Member<MatrixShape, "." # shape>;
def MatrixLayout : Enum;
def ByRow : Member<MatrixLayout, ".row">;
def ByColumn : Member<MatrixLayout, ".col">;
defvar Layouts = [ByRow, ByColumn];
def MatrixRole : Enum;
foreach role = ["a", "b", "c", "d"] in
  def Role_ # role : Member<MatrixRole, "." # role>;

def FragmentSpaceOf : KeyedTable<[Number], StateSpace> {
  let Partial = true;
  let Rows = [(row Generic, InGeneric), (row Global, InGlobal), (row Shared, InShared)];
}

// A lane's share of a matrix of `type`: `count` registers.
class Fragment<string type, Operand kind, int count, list<Predicate> predicates> {
  string Type = type;
  Operand Kind = kind;
  int Count = count;
  list<Predicate> Predicates = predicates;
  string Id = !toupper(type) # "_" # count;
}
defvar Aligned = [NeedsPTX63];
def HalfFactor : Fragment<"f16", F16x2, 8, Aligned>;
def HalfSum : Fragment<"f16", F16x2, 4, Aligned>;
def SingleSum : Fragment<"f32", Single32, 8, Aligned>;
def IntegerSum : Fragment<"s32", Int32, 8, Aligned # [SM72]>;
def TensorFactor : Fragment<"tf32", Int32, 4, [SM80]>;
foreach count = [2, 4, 8] in
  def Factor_bf16_ # count : Fragment<"bf16", Int32, count, [SM80]>;
foreach type = ["s8", "u8"] in foreach count = [1, 2, 4] in
  def Factor_ # type # _ # count : Fragment<type, Int32, count, Aligned # [SM72]>;

foreach fragment = !instances<Fragment>() in foreach strided = [false, true] in {
  defvar registers = Group<"r", fragment.Count, fragment.Kind>;
  defvar stride = !if(strided, (ins I32:$stride), (ins));
  defvar form = (ins MatrixRole:$role, MatrixLayout:$layout, MatrixShape:$shape);
  defvar middle = "${role}.sync.aligned${layout}${shape}${space}." # fragment.Type # " ";
  defvar id = fragment.Id # !if(strided, "_STRIDED", "");
  defvar is_factor = !empty(!filter(sum, [HalfSum, SingleSum, IntegerSum], !eq(sum, fragment)));
  foreach storing = !if(is_factor, [false], [false, true]) in {
    defvar name = !if(storing, "WMMA_STORE_", "WMMA_LOAD_") # id;
    defvar results = !if(storing, (outs), registers.Outs);
    defvar rest = !con(!if(storing, registers.Ins, (ins)), stride, form);
    def ptx_ # !tolower(name) : SDNode<SDTypeProfile<results, !con((ins iPTR:$p), rest)>,
                                       [!if(storing, MayStore, MayLoad), HasAccess, SideEffects, Convergent]>,
                                IsPrimitive<!if(storing, "store_fragment", "load_fragment")>;
    defvar node = NodeOf<name>.Node;
    def name : Inst<results, !con((ins Address:$p), rest, (ins StateSpace:$space)),
                    !if(storing, "wmma.store" # middle # "$p, " # registers.Text, "wmma.load" # middle # registers.Text # ", $p")
                      # !if(strided, ", $stride", ""),
                    !con((node:$m $p), !setdagop(Named<rest>.Dag, node))>,
               WithModifiers<(modifiers (FragmentSpaceOf (address_space $m)):$space)>, Requires<fragment.Predicates>;
  }
}

// The intrinsics that load a fragment, or for the role `d`, store it.
multiclass Moved<Member shape, Member role, Fragment fragment> {
  defvar way = !if(!eq(role, Role_d), "store", "load");
  foreach layout = Layouts in foreach stride = ["", ".stride"] in
    def : NVVM<"wmma" # shape.Text # "." # way # role.Text # layout.Text # stride # "." # fragment.Type,
               NodeOf<"wmma_" # way # "_" # fragment.Id # !if(!empty(stride), "", "_strided")>.Node, [role, layout, shape]>;
}

// `d = a * b + c`, with the loads of `a` and `b` left to the caller. `name` ends the intrinsic's name, and `types` the
// instruction's.
multiclass FragmentProduct<list<Member> shapes, string name, string types, list<Fragment> fragments> {
  defvar a = Group<"a", fragments[0].Count, fragments[0].Kind>;
  defvar b = Group<"b", fragments[1].Count, fragments[1].Kind>;
  defvar c = Group<"c", fragments[2].Count, fragments[2].Kind>;
  defvar d = Group<"d", fragments[3].Count, fragments[3].Kind>;
  defm "" : Direct<d.Outs, !con(a.Ins, b.Ins, c.Ins, (ins MatrixLayout:$first, MatrixLayout:$second, MatrixShape:$shape)),
                   "wmma.mma.sync.aligned${first}${second}${shape}." # types # " "
                     # !interleave([d.Text, a.Text, b.Text, c.Text], ", "),
                   [SideEffects, Convergent], "fragment_product", fragments[0].Predicates>;
  foreach shape = shapes in foreach first = Layouts in foreach second = Layouts in
    def : NVVM<"wmma" # shape.Text # ".mma" # first.Text # second.Text # "." # name, !cast<SDNode>("ptx_" # !tolower(NAME)),
               [first, second, shape]>;
}

defvar DeepShapes = [Shape_m16n16k16, Shape_m32n8k16, Shape_m8n32k16];
// For each of them, the registers of `a` and of `b` if an element is one byte.
defvar FactorWords = [[2, 2], [4, 1], [1, 4]];
defm WMMA_F16_F16 : FragmentProduct<DeepShapes, "f16.f16", "f16.f16", [HalfFactor, HalfFactor, HalfSum, HalfSum]>;
defm WMMA_F16_F32 : FragmentProduct<DeepShapes, "f16.f32", "f16.f32", [HalfFactor, HalfFactor, SingleSum, HalfSum]>;
defm WMMA_F32_F16 : FragmentProduct<DeepShapes, "f32.f16", "f32.f16", [HalfFactor, HalfFactor, HalfSum, SingleSum]>;
defm WMMA_F32_F32 : FragmentProduct<DeepShapes, "f32.f32", "f32.f32", [HalfFactor, HalfFactor, SingleSum, SingleSum]>;
foreach i = !range(DeepShapes) in {
  defvar shape = DeepShapes[i];
  foreach role = [Role_a, Role_b] in defm : Moved<shape, role, HalfFactor>;
  foreach role = [Role_c, Role_d] in foreach sum = [HalfSum, SingleSum, IntegerSum] in defm : Moved<shape, role, sum>;

  foreach type = ["bf16", "s8", "u8"] in {
    defvar bytes = !if(!eq(type, "bf16"), 2, 1);
    defvar a = !cast<Fragment>("Factor_" # type # "_" # !mul(FactorWords[i][0], bytes));
    defvar b = !cast<Fragment>("Factor_" # type # "_" # !mul(FactorWords[i][1], bytes));
    defvar sum = !if(!eq(bytes, 2), SingleSum, IntegerSum);
    defm : Moved<shape, Role_a, a>;
    defm : Moved<shape, Role_b, b>;
    foreach clamp = !if(!eq(bytes, 2), [""], ["", ".satfinite"]) in
      defm WMMA # Identifier<shape.Text # "." # type # clamp>.Text
          : FragmentProduct<[shape], type # clamp, !interleave([sum.Type, type, type, sum.Type], ".") # clamp, [a, b, sum, sum]>;
  }
}
foreach role = [Role_a, Role_b] in defm : Moved<Shape_m16n16k8, role, TensorFactor>;
foreach role = [Role_c, Role_d] in defm : Moved<Shape_m16n16k8, role, SingleSum>;
defm WMMA_TF32 : FragmentProduct<[Shape_m16n16k8], "tf32", "f32.tf32.tf32.f32",
                                 [TensorFactor, TensorFactor, SingleSum, SingleSum]>;
