// Barrier objects in shared memory, which count arrivals and the bytes of copies.

// A form of sm_80. Its intrinsic takes a generic address, or with `.shared` after its name, a shared one.
multiclass OnBarrier<string name, string mnemonic, dag results, dag operands, string text, string primitive> {
  defm "" : Direct<results, !con((ins Address:$p), operands, (ins StateSpace:$space)), mnemonic # "${space}.b64 " # text,
                   Orders # [Convergent], primitive, [SM80]>;
  foreach space = [InGeneric, InShared] in
    def : NVVM<name # space.Text, !cast<SDNode>("ptx_" # !tolower(NAME)), [space]>;
}
defm MBARRIER_INIT : OnBarrier<"mbarrier.init", "mbarrier.init", (outs), (ins I32:$count), "$p, $count", "mbarrier_init">;
defm MBARRIER_INVAL : OnBarrier<"mbarrier.inval", "mbarrier.inval", (outs), (ins), "$p", "mbarrier_invalidate">;
defm MBARRIER_TEST : OnBarrier<"mbarrier.test.wait", "mbarrier.test_wait", (outs Pred:$d), (ins Int64:$state),
                               "$d, $p, $state", "mbarrier_test">;
foreach count = ["", ".noinc"] in {
  defvar name = "cp.async.mbarrier.arrive" # count;
  defm Identifier<name>.Text : OnBarrier<name, name, (outs), (ins), "$p", "mbarrier_arrive_after_copies">;
}
defm MBARRIER_PENDING : DirectIntrinsic<"mbarrier.pending.count", (outs I32:$d), (ins Int64:$state),
                                        "mbarrier.pending_count.b64 $d, $state", [], "mbarrier_pending", [SM80]>;

defvar BarrierScopes = [Cta, Cluster];
defvar Scoped = (ins Semantics:$semantics, ScopeModifier:$scope);

// A form of sm_90 with the semantics `strong` or relaxed ones. `space` is `cta` or `cluster`.
multiclass ScopedOnBarrier<string name, string mnemonic, string space, dag results, dag operands, string text,
                           Member strong, string primitive> {
  defm "" : Direct<results, !con((ins Address:$p), operands, Scoped),
                   mnemonic # "${semantics}${scope}.shared::" # space # ".b64 " # text, Orders # [Convergent], primitive,
                   [SM90, NeedsPTX80]>;
  foreach scope = BarrierScopes in {
    defvar end = ".scope" # scope.Text # ".space." # space;
    def : NVVM<name # end, !cast<SDNode>("ptx_" # !tolower(NAME)), [strong, scope]>;
    if !ne(strong, Relaxed) then
      def : NVVM<name # ".relaxed" # end, !cast<SDNode>("ptx_" # !tolower(NAME)), [Relaxed, scope]>;
  }
}

foreach action = ["arrive", "arrive_drop"] in {
  defvar mnemonic = "mbarrier." # action;
  defvar name = !subst("_", ".", mnemonic);
  defvar id = Identifier<name>.Text;
  defm id : OnBarrier<name, mnemonic, (outs Int64:$d), (ins), "$d, $p", "mbarrier_" # action>;
  defm id # _INCOMPLETE : OnBarrier<name # ".noComplete", mnemonic # ".noComplete", (outs Int64:$d), (ins I32:$count),
                                    "$d, $p, $count", "mbarrier_" # action>;
  foreach bytes = ["", ".expect_tx"] in {
    defvar full_name = name # !subst("_", ".", bytes);
    defvar primitive = "mbarrier_" # action # !subst(".", "_", bytes);
    defm Identifier<full_name>.Text # _OWN : ScopedOnBarrier<full_name, mnemonic # bytes, "cta", (outs Int64:$d),
                                                             (ins I32:$count), "$d, $p, $count", Releasing, primitive>;
    defm Identifier<full_name>.Text # _ANY : ScopedOnBarrier<full_name, mnemonic # bytes, "cluster", (outs),
                                                             (ins I32:$count), "_, $p, $count", Releasing, primitive>;
  }
}

foreach action = ["expect", "complete"] in foreach space = ["cta", "cluster"] in
  defm MBARRIER_ # !toupper(action # "_" # space)
      : ScopedOnBarrier<"mbarrier." # action # ".tx", "mbarrier." # action # "_tx", space, (outs), (ins I32:$bytes),
                        "$p, $bytes", Relaxed, "mbarrier_" # action>;

// `try` may wait for a while, and `.tl` limits for how long.
foreach form = [["test", ""], ["try", ""], ["try", ".tl"]] in foreach parity = ["", ".parity"] in {
  defvar name = "mbarrier." # form[0] # ".wait" # parity # form[1];
  defvar phase = !if(!empty(parity), (ins Int64:$phase), (ins I32:$phase));
  defm Identifier<name>.Text : ScopedOnBarrier<name, "mbarrier." # form[0] # "_wait" # parity, "cta", (outs Pred:$d),
                                               !con(phase, !if(!empty(form[1]), (ins), (ins I32:$limit))),
                                               "$d, $p, $phase" # !if(!empty(form[1]), "", ", $limit"), Acquiring,
                                               "mbarrier_test" # !subst(".", "_", parity)>;
}

defm FENCE_MBARRIER_INIT : Synchronizes<"fence.mbarrier_init.release.cluster", "fence.mbarrier_init.release.cluster",
                                        (ins), "fence", [SM90, NeedsPTX80]>;
