; compile: -mcpu=gfx1100
; error: the kernel needs 80000 bytes of LDS, and the limit of gfx1100 is 65536
@a = addrspace(3) global [10000 x i32] undef
@b = addrspace(3) global [10000 x i32] undef
define amdgpu_kernel void @k() {
  store ptr addrspace(3) @a, ptr addrspace(3) @b
  ret void
}
