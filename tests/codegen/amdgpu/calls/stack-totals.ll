; The deepest chain counts, and recursion leaves the size open.
; compile: -mcpu=gfx1100
; check: .amdhsa_private_segment_fixed_size 432
; check: .amdhsa_kernel open
; check: .amdhsa_uses_dynamic_stack 1
; check: s_mov_b32 s32, 32
; count: 1 .amdhsa_uses_dynamic_stack 1
define internal void @deep() {
  %p = alloca [100 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %p
  ret void
}
define internal void @shallow() {
  %p = alloca i32, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %p
  ret void
}
define internal void @again() {
  call void @again()
  ret void
}
define amdgpu_kernel void @bounded() {
  %p = alloca [5 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %p
  call void @deep()
  call void @shallow()
  ret void
}
define amdgpu_kernel void @open() {
  call void @again()
  ret void
}
