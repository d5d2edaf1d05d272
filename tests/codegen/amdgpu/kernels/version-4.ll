; compile: -mcpu=gfx1100
; check: .amdhsa_code_object_version 4
; check: .amdhsa_private_segment_fixed_size 16384
; check: .amdhsa_kernarg_size 56
; check: hidden_global_offset_x
; check: hidden_hostcall_buffer
; check: hidden_none
; check-not: dynamic_stack
declare void @elsewhere()
define amdgpu_kernel void @k() "amdgpu-no-default-queue" {
  call void @elsewhere()
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 400}
