// Barriers, and operations across the lanes of a warp.

//===--- Barriers ---===//

defm BAR_WARP : Synchronizes<"bar.warp.sync", "bar.warp.sync $mask", (ins I32:$mask), "warp_barrier">;

// `bar` is the form that all the threads of a warp reach together.
foreach form = [["bar", ".aligned"], ["barrier", ""]] in {
  defvar mnemonic = form[0];
  defvar id = !toupper(mnemonic);
  defm id # _SYNC : Synchronizes<"barrier.cta.sync" # form[1] # ".all", mnemonic # ".sync $id", (ins I32:$id), "barrier">;
  foreach action = ["sync", "arrive"] in
    defm id # _ # !toupper(action) # _COUNT : Synchronizes<"barrier.cta." # action # form[1] # ".count",
                                                           mnemonic # "." # action # " $id, $count",
                                                           (ins I32:$id, I32:$count), "barrier_" # action>;
  foreach fold = ["and", "or", "popc"] in {
    defvar result = !if(!eq(fold, "popc"), (outs I32:$d), (outs Pred:$d));
    defvar syntax = mnemonic # ".red." # fold # !if(!eq(fold, "popc"), ".u32", ".pred") # " $d, $id, ";
    defvar name = "barrier.cta.red." # fold # form[1];
    defm id # _RED_ # !toupper(fold) : Collective<name # ".all", result, (ins I32:$id, Pred:$p), syntax # "$p",
                                                  "barrier_" # fold, [], Orders>;
    defm id # _RED_ # !toupper(fold) # _COUNT : Collective<name # ".count", result, (ins I32:$id, I32:$count, Pred:$p),
                                                           syntax # "$count, $p", "barrier_" # fold, [], Orders>;
  }
}

//===--- Shuffles, votes and reductions ---===//

foreach mode = ["up", "down", "bfly", "idx"] in foreach type = [Int32, Single32] in {
  defvar name = "shfl.sync." # mode # "." # type.Types[0];
  defvar id = !toupper("SHFL_" # mode # "_" # type.Types[0]);
  defvar operands = (ins I32:$mask, type:$a, I32:$lane, I32:$clamp);
  defvar sources = ", $a, $lane, $clamp, $mask";
  defm id : Collective<name, (outs type:$d), operands, "shfl.sync." # mode # ".b32 $d" # sources, "shuffle_" # mode>;
  defm id # _P : Collective<name # "p", (outs type:$d, Pred:$p), operands, "shfl.sync." # mode # ".b32 $d|$p" # sources,
                            "shuffle_" # mode>;
}

foreach mode = ["all", "any", "uni"] in
  defm VOTE_ # !toupper(mode) : Collective<"vote." # mode # ".sync", (outs Pred:$d), (ins I32:$mask, Pred:$p),
                                           "vote.sync." # mode # ".pred $d, $p, $mask", "vote_" # mode>;
defm VOTE_BALLOT : Collective<"vote.ballot.sync", (outs I32:$d), (ins I32:$mask, Pred:$p),
                              "vote.sync.ballot.b32 $d, $p, $mask", "ballot">;
defm ACTIVEMASK : Collective<"activemask", (outs I32:$d), (ins), "activemask.b32 $d", "active_lanes", [NeedsPTX62]>;
defm ELECT : Collective<"elect.sync", (outs I32:$d, Pred:$p), (ins I32:$mask), "elect.sync $d|$p, $mask", "elect",
                        [SM90, NeedsPTX80]>;

foreach width = [32, 64] in {
  defvar operands = (ins I32:$mask, ByWidth<"I", width>.Kind:$a);
  defm MATCH_ANY_B # width : Collective<"match.any.sync.i" # width, (outs I32:$d), operands,
                                        "match.any.sync.b" # width # " $d, $a, $mask", "match_any">;
  defm MATCH_ALL_B # width : Collective<"match.all.sync.i" # width # "p", (outs I32:$d, Pred:$p), operands,
                                        "match.all.sync.b" # width # " $d|$p, $a, $mask", "match_all">;
}

foreach fold = [["add", "add.s32"], ["min", "min.s32"], ["max", "max.s32"], ["umin", "min.u32"], ["umax", "max.u32"],
                ["and", "and.b32"], ["or", "or.b32"], ["xor", "xor.b32"]] in
  defm REDUX_ # !toupper(fold[0]) : Collective<"redux.sync." # fold[0], (outs I32:$d), (ins Int32:$a, I32:$mask),
                                               "redux.sync." # fold[1] # " $d, $a, $mask", "reduce_" # fold[0], [SM80]>;
