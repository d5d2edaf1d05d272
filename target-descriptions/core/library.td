// Intrinsics that need no instruction of their own on any target.

foreach name = ["experimental.convergence.entry", "experimental.convergence.anchor", "experimental.convergence.loop",
                "invariant.start"] in
  def : Intrinsic<"llvm." # name, hint>;
let Dropped = 1 in def : Intrinsic<"llvm.ubsantrap", trap>;

// The answers of an optimizer that has found out nothing.
defm is_known_constant : IntrinsicNode<"is.constant", SDTypeProfile<(outs i1), (ins)>, [], [(const 0)], dropped = 1>;
defm object_size : IntrinsicNode<"objectsize", SDTypeProfile<(outs IntT), (ins iPTR:$p, i1:$at_least)>, [],
                                 [(select $at_least, 0, -1)], dropped = 2>;
