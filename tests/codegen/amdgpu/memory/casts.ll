; Null is -1 in LDS and 0 in the flat space, and only a 64-bit read gives an aperture.
; compile: -mcpu=gfx942
; check: widen:
; check: s_mov_b64
; check: src_shared_base
; check: narrow:
; check: v_cmp_ne_u64
; check: -1
target triple = "amdgcn-amd-amdhsa"
define ptr @widen(ptr addrspace(3) %p) {
  %q = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %q
}
define ptr addrspace(5) @narrow(ptr %p) {
  %q = addrspacecast ptr %p to ptr addrspace(5)
  ret ptr addrspace(5) %q
}
