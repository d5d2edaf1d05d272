// Advice to the caches, and fences between the different paths to memory, which PTX calls proxies.

// `name` is also the instruction's, but for the spelling of a priority.
multiclass Advice<string name, dag operands, string text, list<SDNodeProperty> properties, string primitive,
                  list<Predicate> predicates = []> {
  defm Identifier<name>.Text # NAME : DirectIntrinsic<name, (outs), !con((ins Address:$p), operands),
                                                      !subst(".evict.", "::evict_", name) # " $p" # text, properties,
                                                      primitive, predicates>;
}
defvar Reads = [MayLoad, SideEffects];
defvar HasPriorities = [SM80, NeedsPTX74];
foreach space = ["", ".global", ".local"] in foreach level = [".L1", ".L2"] in
  defm "" : Advice<"prefetch" # space # level, (ins), "", Reads, "prefetch">;
defm "" : Advice<"prefetchu.L1", (ins), "", Reads, "prefetch">;
foreach priority = ["normal", "last"] in
  defm "" : Advice<"prefetch.global.L2.evict." # priority, (ins), "", Reads, "prefetch", HasPriorities>;
foreach space = ["", ".global"] in {
  defm "" : Advice<"applypriority" # space # ".L2.evict.normal", (ins Imm64:$size), ", $size", Reads, "prefetch", HasPriorities>;
  defm "" : Advice<"discard" # space # ".L2", (ins Imm64:$size), ", $size", Orders, "discard", HasPriorities>;
}

defm FENCE_PROXY_ALIAS : Synchronizes<"fence.proxy.alias", "fence.proxy.alias", (ins), "fence", [NeedsPTX75]>;
foreach space = ["", ".global", ".shared_cta", ".shared_cluster"] in
  defm FENCE_PROXY_ASYNC # Identifier<space>.Text : Synchronizes<"fence.proxy.async" # space,
                                                                 "fence.proxy.async" # !subst("_", "::", space), (ins),
                                                                 "fence", [SM90, NeedsPTX80]>;

defm FENCE_MAP_RELEASE : Direct<(outs), (ins ScopeModifier:$scope), "fence.proxy.tensormap::generic.release${scope}",
                                Orders, "fence", [SM90, NeedsPTX83]>;
defm FENCE_MAP_ACQUIRE : Direct<(outs), (ins Address:$p, Imm32:$size, ScopeModifier:$scope),
                                "fence.proxy.tensormap::generic.acquire${scope} $p, $size", Orders, "fence", [SM90, NeedsPTX83]>;
foreach scope = [Cta, Cluster, Gpu, Sys] in {
  def : NVVM<"fence.proxy.tensormap_generic.release" # scope.Text, ptx_fence_map_release, [scope]>;
  def : NVVM<"fence.proxy.tensormap_generic.acquire" # scope.Text, ptx_fence_map_acquire, [scope]>;
}
