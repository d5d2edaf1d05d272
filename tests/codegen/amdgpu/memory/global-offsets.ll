; An offset folds as far as the generation reaches, and neighbours beyond that share one new index.
; compile: -mcpu=gfx1100
; check: offset:4092
; count: 2 v_add_nc_u32
; check-not: , off
; compile: -mcpu=gfx1201
; check: offset:65540
; check-not: v_add_nc_u32
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %a = getelementptr i8, ptr addrspace(1) %q, i64 4092
  %b = getelementptr i8, ptr addrspace(1) %q, i64 65540
  %c = getelementptr i8, ptr addrspace(1) %q, i64 65600
  %d = getelementptr i8, ptr addrspace(1) %q, i64 4100
  store volatile i32 %t, ptr addrspace(1) %a
  store volatile i32 %t, ptr addrspace(1) %b
  store volatile i32 %t, ptr addrspace(1) %c
  store volatile i32 %t, ptr addrspace(1) %d
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
