; compile: -mcpu=gfx1101
; check: .amdhsa_kernarg_size 264
; check: .amdhsa_user_sgpr_dispatch_ptr 1
; check: .amdhsa_system_vgpr_workitem_id 1
; check: .amdhsa_system_sgpr_workgroup_id_z 1
; check: hidden_hostcall_buffer
; check-not: hidden_heap_v1
; check-not: queue
; check-not: workgroup_id_y
; compile: -mcpu=gfx1201
; check: ttmp7
define internal i32 @inner() {
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workgroup.id.z()
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %hostcall = getelementptr i8, ptr addrspace(4) %hidden, i64 80
  %a = load i32, ptr addrspace(4) %packet
  %b = load i32, ptr addrspace(4) %hostcall
  %ids = add i32 %y, %z
  %words = add i32 %a, %b
  %sum = add i32 %ids, %words
  ret i32 %sum
}
define internal i32 @outer() {
  %r = call i32 @inner()
  ret i32 %r
}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %r = call i32 @outer()
  store i32 %r, ptr addrspace(1) %out
  ret void
}
