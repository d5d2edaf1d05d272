; A work-group spans two caches unless it is in CU mode. A fence for LDS alone leaves them be.
; compile: -mcpu=gfx1100
; check: s_waitcnt_vscnt
; check: s_barrier
; count: 1 buffer_gl0_inv
; compile: -mcpu=gfx1100 -mattr=+cumode
; check-not: buffer_gl0_inv
; compile: -mcpu=gfx1201
; check: s_barrier_signal -1
; check: s_barrier_wait -1
; count: 1 global_inv scope:SCOPE_SE
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  fence syncscope("workgroup") seq_cst, !mmra !0
  ret void
}
declare void @llvm.amdgcn.s.barrier()
!0 = !{!"amdgpu-synchronize-as", !"local"}
