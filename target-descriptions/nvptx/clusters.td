// Clusters: blocks that run together and reach each other's shared memory.

foreach action = ["arrive", "arrive.relaxed", "wait"] in foreach suffix = ["", ".aligned"] in
  defm CLUSTER_ # Identifier<action # suffix>.Text
      : Synchronizes<"barrier.cluster." # action # suffix, "barrier.cluster." # action # suffix, (ins), "cluster_barrier",
                     !if(!eq(action, "arrive.relaxed"), [SM90, NeedsPTX80], [SM90])>;

defm IS_EXPLICIT_CLUSTER : DirectIntrinsic<"is_explicit_cluster", (outs Pred:$d), (ins), "mov.pred $d, %is_explicit_cluster",
                                           [], "is_explicit_cluster", [SM90]>;
defm ISSPACEP_CLUSTER : DirectIntrinsic<"isspacep.shared.cluster", (outs Pred:$d), (ins Pointer:$p),
                                        "isspacep.shared::cluster $d, $p", [], "is_in_cluster", [SM90]>;

// The same variable in the block of that rank, and the rank of the block that holds a variable.
def ptx_in_block : SDNode<SDTypeProfile<(outs iPTR), (ins iPTR:$p, i32:$rank, StateSpace:$space)>>,
                   IsPrimitive<"address_in_block">;
def ptx_block_of : SDNode<SDTypeProfile<(outs i32), (ins iPTR:$p, StateSpace:$space)>>, IsPrimitive<"block_of_address">;
foreach width = [32, 64] in let Predicates = [SM90] in {
  defvar type = ByWidth<"Int", width>.Kind;
  def MAPA_U # width : Inst<(outs type:$d), (ins type:$p, I32:$rank, StateSpace:$space),
                            "mapa${space}.u" # width # " $d, $p, $rank", (ptx_in_block $p, $rank, $space)>;
  def GETCTARANK_U # width : Inst<(outs I32:$d), (ins type:$p, StateSpace:$space),
                                  "getctarank${space}.u" # width # " $d, $p", (ptx_block_of $p, $space)>;
}
foreach space = [InGeneric, InSharedCluster] in {
  def : NVVM<"mapa" # !subst("::", ".", space.Text), ptx_in_block, [space]>;
  def : NVVM<"getctarank" # !subst("::", ".", space.Text), ptx_block_of, [space]>;
}
