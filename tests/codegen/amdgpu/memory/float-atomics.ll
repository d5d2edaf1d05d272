; A float update is native only where the memory is known to support it.
; compile: -mcpu=gfx1100
; count: 2 global_atomic_cmpswap_b32
; check: coarse:
; check: global_atomic_add_f32 v[0:1], v2, off
; compile: -mcpu=gfx942
; count: 1 global_atomic_cmpswap
; count: 2 global_atomic_add_f32
target triple = "amdgcn-amd-amdhsa"
define void @system(ptr addrspace(1) %p, float %x) {
  %old = atomicrmw fadd ptr addrspace(1) %p, float %x monotonic
  ret void
}
define void @agent(ptr addrspace(1) %p, float %x) {
  %old = atomicrmw fadd ptr addrspace(1) %p, float %x syncscope("agent") monotonic
  ret void
}
define void @coarse(ptr addrspace(1) %p, float %x) {
  %old = atomicrmw fadd ptr addrspace(1) %p, float %x monotonic, !amdgpu.no.fine.grained.memory !0
  ret void
}
!0 = !{}
