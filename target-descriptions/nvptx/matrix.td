// Matrix products across a warp, and the loads and stores that lay matrices out for them.

// By address space. Other spaces cannot hold the rows.
def MatrixSpaceOf : KeyedTable<[Number], StateSpace> {
  let Partial = true;
  let Rows = [(row Generic, InGeneric), (row Shared, InShared)];
}

foreach count = [1, 2, 4] in foreach order = ["", ".trans"] in {
  defvar shape = "matrix.sync.aligned.m8n8.x" # count # order;
  defvar id = "matrix_x" # count # !subst(".", "_", order);
  defvar rows = Group<"r", count, Int32>;
  defvar space = (modifiers (MatrixSpaceOf (address_space $m)):$space);

  def ptx_ld # id : SDNode<SDTypeProfile<rows.Outs, (ins iPTR:$p)>, [MayLoad, HasAccess, SideEffects, Convergent]>,
                    IsPrimitive<"load_" # id>;
  defvar loading = !cast<SDNode>("ptx_ld" # id);
  def : NVVM<"ld" # shape # ".b16", loading>;
  def LD # !toupper(id) : Inst<rows.Outs, (ins Address:$p, StateSpace:$space),
                               "ld" # shape # "${space}.b16 " # rows.Text # ", $p", (loading:$m $p)>,
                          WithModifiers<space>, Requires<[SM75, NeedsPTX65]>;

  def ptx_st # id : SDNode<SDTypeProfile<(outs), !con((ins iPTR:$p), rows.Ins)>,
                           [MayStore, HasAccess, SideEffects, Convergent]>,
                    IsPrimitive<"store_" # id>;
  defvar storing = !cast<SDNode>("ptx_st" # id);
  def : NVVM<"st" # shape # ".b16", storing>;
  def ST # !toupper(id) : Inst<(outs), !con((ins Address:$p), rows.Ins, (ins StateSpace:$space)),
                               "st" # shape # "${space}.b16 $p, " # rows.Text,
                               !con((storing:$m $p), !setdagop(Named<rows.Ins>.Dag, storing))>,
                          WithModifiers<space>, Requires<[SM90]>;
}

// `d = a * b + c`. `name` ends the intrinsic's name and `types` the instruction's. `counts` has the registers of `a`,
// `b` and `c`.
multiclass Product<string shape, string name, string types, Operand factor, Operand sum, list<int> counts,
                   list<Predicate> predicates> {
  defvar a = Group<"a", counts[0], factor>;
  defvar b = Group<"b", counts[1], factor>;
  defvar c = Group<"c", counts[2], sum>;
  defvar d = Group<"d", counts[2], sum>;
  defm "" : Collective<"mma." # shape # ".row.col." # name, d.Outs, !con(a.Ins, b.Ins, c.Ins),
                       "mma.sync.aligned." # shape # ".row.col." # types # " "
                         # !interleave([d.Text, a.Text, b.Text, c.Text], ", "),
                       "matrix_product_" # shape, predicates, []>;
}

defvar Turing = [SM75, NeedsPTX65];
defm MMA_16_8_8_F16 : Product<"m16n8k8", "f16.f16", "f16.f16.f16.f16", F16x2, F16x2, [2, 1, 2], Turing>;
defm MMA_16_8_8_F32 : Product<"m16n8k8", "f32.f32", "f32.f16.f16.f32", F16x2, Single32, [2, 1, 4], Turing>;
defm MMA_16_8_16_F16 : Product<"m16n8k16", "f16.f16", "f16.f16.f16.f16", F16x2, F16x2, [4, 2, 2], [SM80]>;
defm MMA_16_8_16_F32 : Product<"m16n8k16", "f32.f32", "f32.f16.f16.f32", F16x2, Single32, [4, 2, 4], [SM80]>;
defm MMA_16_8_8_BF16 : Product<"m16n8k8", "bf16", "f32.bf16.bf16.f32", Int32, Single32, [2, 1, 4], [SM80]>;
defm MMA_16_8_16_BF16 : Product<"m16n8k16", "bf16", "f32.bf16.bf16.f32", Int32, Single32, [4, 2, 4], [SM80]>;
defm MMA_16_8_4_TF32 : Product<"m16n8k4", "tf32", "f32.tf32.tf32.f32", Int32, Single32, [2, 1, 4], [SM80]>;
defm MMA_16_8_8_TF32 : Product<"m16n8k8", "tf32", "f32.tf32.tf32.f32", Int32, Single32, [4, 2, 4], [SM80]>;
defm MMA_8_8_4_F64 : Product<"m8n8k4", "f64", "f64.f64.f64.f64", Double64, Double64, [1, 1, 2], [SM80]>;
defm MMA_16_8_4_F64 : Product<"m16n8k4", "f64", "f64.f64.f64.f64", Double64, Double64, [2, 1, 4], [SM90]>;
defm MMA_16_8_8_F64 : Product<"m16n8k8", "f64", "f64.f64.f64.f64", Double64, Double64, [4, 2, 4], [SM90]>;
defm MMA_16_8_16_F64 : Product<"m16n8k16", "f64", "f64.f64.f64.f64", Double64, Double64, [8, 4, 4], [SM90]>;
foreach a = ["s8", "u8"] in foreach b = ["s8", "u8"] in foreach clamp = ["", "satfinite."] in {
  defvar name = clamp # a # !if(!eq(a, b), "", "." # b);
  defvar types = clamp # "s32." # a # "." # b # ".s32";
  defvar id = Identifier<name>.Text;
  defm MMA_8_8_16_ # id : Product<"m8n8k16", name, types, Int32, Int32, [1, 1, 2], Turing>;
  defm MMA_16_8_16_ # id : Product<"m16n8k16", name, types, Int32, Int32, [2, 1, 4], [SM80]>;
  defm MMA_16_8_32_ # id : Product<"m16n8k32", name, types, Int32, Int32, [4, 2, 4], [SM80]>;
}
foreach a = ["e4m3", "e5m2"] in foreach b = ["e4m3", "e5m2"] in {
  defvar types = "f32." # a # "." # b # ".f32";
  defm MMA_16_8_32_ # Identifier<types>.Text : Product<"m16n8k32", types, types, Int32, Single32, [4, 2, 4],
                                                       [SM89, NeedsPTX84]>;
}

// The warpgroup's products themselves come as inline assembly.
defm WGMMA_FENCE : Synchronizes<"wgmma.fence.sync.aligned", "wgmma.fence.sync.aligned", (ins), "product_fence", [SM90A]>;
defm WGMMA_COMMIT : Synchronizes<"wgmma.commit_group.sync.aligned", "wgmma.commit_group.sync.aligned", (ins),
                                 "commit_products", [SM90A]>;
defm WGMMA_WAIT : Synchronizes<"wgmma.wait_group.sync.aligned", "wgmma.wait_group.sync.aligned $count", (ins Imm64:$count),
                               "wait_for_products", [SM90A]>;
