; Front ends give these attributes to kernels that do use the ids, since every kernel has them.
; compile: -mcpu=gfx1100
; check: s12, s15
; count: 1 v31, v0
define internal i32 @ids() {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %sum = add i32 %item, %group
  ret i32 %sum
}
define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-no-workitem-id-x" "amdgpu-no-workgroup-id-x" {
  %r = call i32 @ids()
  store i32 %r, ptr addrspace(1) %out
  ret void
}
