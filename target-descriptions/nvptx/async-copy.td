// Copies that finish later.

//===--- A few bytes, from global to shared memory ---===//

foreach form = [["ca", "4"], ["ca", "8"], ["ca", "16"], ["cg", "16"]] in foreach partial = [false, true] in {
  defvar name = "cp.async." # form[0] # ".shared.global";
  defvar id = "cp_async_" # form[0] # form[1] # !if(partial, "_partial", "");
  // The partial form reads only `size` bytes, and fills the rest with zeros.
  defvar size = !if(partial, (ins I32:$size), (ins));
  defm !toupper(id) : DirectIntrinsic<name # "." # form[1] # !if(partial, ".s", ""), (outs),
                                      !con((ins Address:$to, Address:$from), size),
                                      name # " $to, $from, " # form[1] # !if(partial, ", $size", ""), Orders,
                                      "start_copy", [SM80]>;
}

defm CP_ASYNC_COMMIT : Synchronizes<"cp.async.commit.group", "cp.async.commit_group", (ins), "commit_copies", [SM80]>;
defm CP_ASYNC_WAIT : Synchronizes<"cp.async.wait.group", "cp.async.wait_group $count", (ins Imm32:$count),
                                  "wait_for_copies", [SM80]>;
defm CP_ASYNC_WAIT_ALL : Synchronizes<"cp.async.wait.all", "cp.async.wait_all", (ins), "wait_for_copies", [SM80]>;

//===--- Blocks of bytes ---===//

defvar HasBulkCopy = [SM90, NeedsPTX80];
defm BULK_COMMIT : Synchronizes<"cp.async.bulk.commit.group", "cp.async.bulk.commit_group", (ins), "commit_bulk_copies",
                                HasBulkCopy>;
foreach what = ["", ".read"] in
  defm BULK_WAIT # Identifier<what>.Text : Synchronizes<"cp.async.bulk.wait.group" # what,
                                                        "cp.async.bulk.wait_group" # what # " $count", (ins Imm32:$count),
                                                        "wait_for_bulk_copies", HasBulkCopy>;

// An operand that counts only if a constant flag, which comes later, says so.
class Option<dag operand, string modifier> {
  dag Operand = operand;
  string Name = !getdagname(operand, 0);
  string Modifier = modifier;
}
def Multicast : Option<(ins Int16:$blocks), ".multicast::cluster">;
def CacheHint : Option<(ins Int64:$policy), ".L2::cache_hint">;

// A node with `operands`, then `options`, their flags and `last`, and an instruction for each choice of the flags.
// `matched` stands for `last` in their meanings, and `kept` is what they have of it.
multiclass WithOptions<string mnemonic, dag operands, string text, list<Option> options, string primitive,
                       list<Predicate> predicates = HasBulkCopy, dag last = (ins), dag kept = last,
                       dag matched = Named<last>.Dag> {
  defvar optional = !foldl((ins), options, all, option, !con(all, option.Operand));
  defvar flags = Group<"flag", !size(options), i1>.Ins;
  def ptx_ # !tolower(NAME) : SDNode<SDTypeProfile<(outs), !con(NodeOperands<operands>.Dag, optional, flags, last)>,
                                     Orders # [Convergent]>, IsPrimitive<primitive>;
  foreach choice = !range(!shl(1, !size(options))) in {
    defvar values = !foreach(i, !range(options), !sub(0, !and(!srl(choice, i), 1)));
    defvar chosen = !foreach(i, !filter(i, !range(options), values[i]), options[i]);
    def _ # choice : Inst<(outs), !con(!foldl(operands, chosen, all, option, !con(all, option.Operand)), kept),
                          !foldl(mnemonic, chosen, all, option, all # option.Modifier) # " "
                            # !foldl(text, chosen, all, option, all # ", $" # option.Name),
                          !setdagop(!con(Named<!con(operands, optional)>.Dag, !dag(ins, values, ?), matched), !cast<SDNode>("ptx_" # !tolower(NAME)))>,
                     Requires<predicates>;
  }
}

defvar Signalled = (ins Address:$to, Address:$barrier, Address:$from, I32:$size);
defm BULK_TO_CLUSTER : WithOptions<"cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes", Signalled,
                                   "$to, $from, $size, $barrier", [Multicast, CacheHint], "start_bulk_copy">;
defm BULK_TO_SHARED : WithOptions<"cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes", Signalled,
                                  "$to, $from, $size, $barrier", [CacheHint], "start_bulk_copy", [SM90, NeedsPTX86]>;
defm BULK_TO_GLOBAL : WithOptions<"cp.async.bulk.global.shared::cta.bulk_group",
                                  (ins Address:$to, Address:$from, I32:$size), "$to, $from, $size", [CacheHint],
                                  "start_bulk_copy">;
defm BULK_PREFETCH : WithOptions<"cp.async.bulk.prefetch.L2.global", (ins Address:$from, I32:$size), "$from, $size",
                                 [CacheHint], "prefetch">;
def : NVVM<"cp.async.bulk.global.to.shared.cluster", ptx_bulk_to_cluster>;
def : NVVM<"cp.async.bulk.global.to.shared.cta", ptx_bulk_to_shared>;
def : NVVM<"cp.async.bulk.shared.cta.to.global", ptx_bulk_to_global>;
def : NVVM<"cp.async.bulk.prefetch.L2", ptx_bulk_prefetch>;
defm BULK_WITHIN_CLUSTER : Synchronizes<"cp.async.bulk.shared.cta.to.cluster",
                                        "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes $to, $from, $size, $barrier",
                                        Signalled, "start_bulk_copy", HasBulkCopy>;

//===--- Boxes of a tensor that a map describes ---===//

def Reduction : Enum;
foreach name = ["add", "min", "max", "inc", "dec", "and", "or", "xor"] in
  def Reduce_ # name : Member<Reduction, "." # name>;

foreach mode = ["tile", "im2col"] in foreach rank = !range(!if(!eq(mode, "tile"), 1, 3), 6) in {
  defvar is_tile = !eq(mode, "tile");
  defvar name = mode # "." # rank # "d";
  defvar id = Identifier<name>.Text;
  defvar start = ".async.bulk.tensor." # rank # "d";
  defvar corner = Group<"c", rank, Int32>;
  defvar box = !con((ins Pointer:$map), corner.Ins);
  defvar box_text = "[$map, " # corner.Text # "]";
  defvar offsets = Group<"o", !if(is_tile, 0, !sub(rank, 2)), Int16>;
  defvar offsets_text = !if(is_tile, "", ", " # offsets.Text);

  // A last operand that is not 0 asks for a pair of blocks, which is not described.
  defm TENSOR_LOAD_ # id : WithOptions<"cp" # start # ".shared::cluster.global." # mode # ".mbarrier::complete_tx::bytes",
                                       !con((ins Address:$to, Address:$barrier), box, offsets.Ins),
                                       "$to, " # box_text # ", $barrier" # offsets_text, [Multicast, CacheHint],
                                       "start_tensor_load", last = (ins i32:$group), kept = (ins), matched = (ins 0)>;
  def : NVVM<"cp.async.bulk.tensor.g2s." # name, NodeOf<"tensor_load_" # id>.Node>;
  defm TENSOR_PREFETCH_ # id : WithOptions<"cp.async.bulk.prefetch.tensor." # rank # "d.L2.global." # mode,
                                           !con(box, offsets.Ins), box_text # offsets_text, [CacheHint], "prefetch">;
  def : NVVM<"cp.async.bulk.tensor.prefetch." # name, NodeOf<"tensor_prefetch_" # id>.Node>;

  defvar source = !con((ins Address:$from), box);
  defvar end = !if(is_tile, ".tile", ".im2col_no_offs") # ".bulk_group";
  defm TENSOR_STORE_ # id : WithOptions<"cp" # start # ".global.shared::cta" # end, source, box_text # ", $from",
                                        [CacheHint], "start_tensor_store">;
  def : NVVM<"cp.async.bulk.tensor.s2g." # name, NodeOf<"tensor_store_" # id>.Node>;
  defm TENSOR_REDUCE_ # id : WithOptions<"cp.reduce" # start # ".global.shared::cta${reduction}" # end, source,
                                         box_text # ", $from", [CacheHint], "start_tensor_store",
                                         last = (ins Reduction:$reduction)>;
  foreach reduction = !instances<Member>("^Reduce_") in
    def : NVVM<"cp.async.bulk.tensor.reduce" # reduction.Text # "." # name, NodeOf<"tensor_reduce_" # id>.Node, [reduction]>;
}
