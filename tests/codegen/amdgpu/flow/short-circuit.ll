; Lanes come to the `else` from two branches, and it runs once for all of them.
; compile: -mcpu=gfx1100
; check: s_and_saveexec_b32
; check: s_and_saveexec_b32
; check: s_or_b32
; check: global_store_b32
; check: s_mov_b32 exec_lo
; check: s_cbranch_execz
; count: 3 global_store_b32
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %c = icmp ult i32 %id, %n
  br i1 %c, label %more, label %else
more:
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %x = load i32, ptr addrspace(1) %q
  %d = icmp eq i32 %x, 5
  br i1 %d, label %then, label %else
then:
  store volatile i32 1, ptr addrspace(1) %p
  br label %join
else:
  store volatile i32 3, ptr addrspace(1) %p
  br label %join
join:
  store volatile i32 2, ptr addrspace(1) %p
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
