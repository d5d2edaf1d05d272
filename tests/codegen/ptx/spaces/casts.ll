; compile: -mcpu=sm_90
; check: cvta.global.u64
; check: cvta.to.global.u64
; check: cvta.shared.u64
; check: cvta.to.shared.u64
; check: cvta.const.u64
; check: cvta.to.const.u64
; check: cvta.local.u64
; check: cvta.to.local.u64
; check: cvta.shared::cluster.u64
; check: cvta.to.shared::cluster.u64
define ptr addrspace(1) @space1(ptr addrspace(1) %p, ptr %q) {
  %generic = addrspacecast ptr addrspace(1) %p to ptr
  store ptr %generic, ptr %q
  %r = addrspacecast ptr %q to ptr addrspace(1)
  ret ptr addrspace(1) %r
}

define ptr addrspace(3) @space3(ptr addrspace(3) %p, ptr %q) {
  %generic = addrspacecast ptr addrspace(3) %p to ptr
  store ptr %generic, ptr %q
  %r = addrspacecast ptr %q to ptr addrspace(3)
  ret ptr addrspace(3) %r
}

define ptr addrspace(4) @space4(ptr addrspace(4) %p, ptr %q) {
  %generic = addrspacecast ptr addrspace(4) %p to ptr
  store ptr %generic, ptr %q
  %r = addrspacecast ptr %q to ptr addrspace(4)
  ret ptr addrspace(4) %r
}

define ptr addrspace(5) @space5(ptr addrspace(5) %p, ptr %q) {
  %generic = addrspacecast ptr addrspace(5) %p to ptr
  store ptr %generic, ptr %q
  %r = addrspacecast ptr %q to ptr addrspace(5)
  ret ptr addrspace(5) %r
}

define ptr addrspace(7) @space7(ptr addrspace(7) %p, ptr %q) {
  %generic = addrspacecast ptr addrspace(7) %p to ptr
  store ptr %generic, ptr %q
  %r = addrspacecast ptr %q to ptr addrspace(7)
  ret ptr addrspace(7) %r
}
