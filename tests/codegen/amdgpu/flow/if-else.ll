; An `else` adds two instructions, and all lanes are back before the barrier.
; compile: -mcpu=gfx1100
; check: s_and_saveexec_b32
; check: s_cbranch_execz
; check: global_store_b32
; check: s_xor_b32 exec_lo, exec_lo
; check: s_cbranch_execz
; check: global_store_b32
; check: s_mov_b32 exec_lo
; check: s_barrier
; count: 2 branch
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %c = icmp ult i32 %id, %n
  br i1 %c, label %then, label %else
then:
  store volatile i32 1, ptr addrspace(1) %p
  br label %join
else:
  store volatile i32 3, ptr addrspace(1) %p
  br label %join
join:
  call void @llvm.amdgcn.s.barrier()
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
