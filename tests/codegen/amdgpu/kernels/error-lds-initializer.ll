; compile: -mcpu=gfx1100
; error: `@a` is in LDS, which cannot have an initial value
@a = addrspace(3) global i32 0
define amdgpu_kernel void @k() {
  store i32 1, ptr addrspace(3) @a
  ret void
}
