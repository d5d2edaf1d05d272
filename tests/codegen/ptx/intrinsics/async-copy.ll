; compile: -mcpu=sm_80
; check: cp.async.cg.shared.global
; check: cp.async.commit_group;
; check: cp.async.wait_group 1;
; compile: -mcpu=sm_75
; error: sm_80
define void @f(ptr addrspace(3) %to, ptr addrspace(1) %from) {
  call void @llvm.nvvm.cp.async.cg.shared.global.16(ptr addrspace(3) %to, ptr addrspace(1) %from)
  call void @llvm.nvvm.cp.async.commit.group()
  call void @llvm.nvvm.cp.async.wait.group(i32 1)
  ret void
}
