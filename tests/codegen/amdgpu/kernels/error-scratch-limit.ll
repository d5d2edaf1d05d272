; compile: -mcpu=gfx942
; error: 200000 bytes of scratch memory for each lane, and the limit of gfx942 is 131056
define amdgpu_kernel void @k() {
  %big = alloca [50000 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %big
  ret void
}
