; A vector instruction reads two scalars at most, and on gfx9 one. The same register twice counts once.
; compile: -mcpu=gfx1100
; check: v_fma_f32 v0, s6, s7, v0
; check: v_fma_f32 v0, s6, s6, v0
; compile: -mcpu=gfx942
; count: 3 v_mov_b32
; check: s6, s6, v

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @three_scalars(ptr addrspace(1) %out, float %a, float %b, float %c) {
  %x = call float @llvm.fma.f32(float %a, float %b, float %c)
  %y = call float @llvm.fma.f32(float %a, float %a, float %x)
  store float %y, ptr addrspace(1) %out
  ret void
}
