; The most aligned comes first, a small one fills the gap, and the dynamic memory follows.
; compile: -mcpu=gfx1100
; check: .amdhsa_group_segment_fixed_size 64
; check: offset:20
; check: offset:32
; check: offset:64
@small = internal addrspace(3) global [3 x i8] undef
@large = internal addrspace(3) global [5 x i32] poison
@medium = internal addrspace(3) global [3 x i32] undef
@unused = internal addrspace(3) global [100 x i32] undef
@dynamic = external addrspace(3) global [0 x i32], align 64
define amdgpu_kernel void @k() {
  store volatile i8 1, ptr addrspace(3) @large
  store volatile i8 1, ptr addrspace(3) @small
  store volatile i8 1, ptr addrspace(3) @medium
  store volatile i8 1, ptr addrspace(3) @dynamic
  ret void
}
