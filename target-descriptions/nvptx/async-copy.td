// Copies from global to shared memory that finish later.

foreach form = [["ca", "4"], ["ca", "8"], ["ca", "16"], ["cg", "16"]] in foreach partial = [false, true] in {
  defvar name = "cp.async." # form[0] # ".shared.global";
  defvar id = "cp_async_" # form[0] # form[1] # !if(partial, "_partial", "");
  // The partial form reads only `size` bytes, and fills the rest with zeros.
  defvar size = !if(partial, (ins I32:$size), (ins));
  def ptx_ # id : SDNode<SDTypeProfile<(outs), !con((ins iPTR:$to, iPTR:$from), size)>, Orders>, IsPrimitive<"start_copy">;
  defvar node = !cast<SDNode>("ptx_" # id);
  defvar operands = !con((ins Address:$to, Address:$from), size);
  def : NVVM<name # "." # form[1] # !if(partial, ".s", ""), node>;
  def !toupper(id) : Inst<(outs), operands, name # " $to, $from, " # form[1] # !if(partial, ", $size", ""),
                          !setdagop(Named<operands>.Dag, node)>, Requires<[SM80]>;
}

defm CP_ASYNC_COMMIT : Synchronizes<"cp.async.commit.group", "cp.async.commit_group", (ins), "commit_copies", [SM80]>;
defm CP_ASYNC_WAIT : Synchronizes<"cp.async.wait.group", "cp.async.wait_group $count", (ins Imm32:$count),
                                  "wait_for_copies", [SM80]>;
defm CP_ASYNC_WAIT_ALL : Synchronizes<"cp.async.wait.all", "cp.async.wait_all", (ins), "wait_for_copies", [SM80]>;
