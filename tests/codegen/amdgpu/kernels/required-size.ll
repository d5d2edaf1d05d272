; An id on an axis of size 1 is 0, and the others have no more bits than their sizes need.
; compile: -mcpu=gfx1100
; check: .amdhsa_system_vgpr_workitem_id 0
; check: .reqd_workgroup_size:
; check-not: v_and_b32
; check-not: v_bfe
define amdgpu_kernel void @k(ptr addrspace(1) %out) !reqd_work_group_size !0 {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %low = and i32 %x, 63
  %sum = add i32 %low, %y
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
!0 = !{i32 64, i32 1, i32 1}
