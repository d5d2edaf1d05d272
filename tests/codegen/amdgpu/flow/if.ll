; An `if` takes three instructions.
; compile: -mcpu=gfx1100
; check: s_and_saveexec_b32
; check: s_cbranch_execz
; check: global_store_b32
; check: s_mov_b32 exec_lo
; check: global_store_b32
; count: 1 exec_lo
; count: 1 branch
; compile: -mcpu=gfx942
; check: s_and_saveexec_b64
; check: s_cbranch_execz
; check: s_mov_b64 exec
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %c = icmp ult i32 %id, %n
  br i1 %c, label %then, label %join
then:
  store volatile i32 1, ptr addrspace(1) %p
  br label %join
join:
  store volatile i32 2, ptr addrspace(1) %p
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
