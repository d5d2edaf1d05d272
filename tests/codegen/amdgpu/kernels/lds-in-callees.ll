; A variable that a function names has one address in each kernel that reaches it, and no room in any other.
; compile: -mcpu=gfx1100
; check: .amdhsa_group_segment_fixed_size 1040
; check: .amdhsa_group_segment_fixed_size 4
; check: .amdhsa_group_segment_fixed_size 1024
@shared = internal addrspace(3) global i32 undef
@own = internal addrspace(3) global [256 x i32] undef
define internal void @f() {
  store i32 1, ptr addrspace(3) @shared
  ret void
}
define amdgpu_kernel void @both() {
  store i32 2, ptr addrspace(3) @own
  call void @f()
  ret void
}
define amdgpu_kernel void @calls() {
  call void @f()
  ret void
}
define amdgpu_kernel void @alone() {
  store i32 2, ptr addrspace(3) @own
  ret void
}
