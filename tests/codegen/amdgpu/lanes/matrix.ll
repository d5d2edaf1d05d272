; The sum stays in its registers. A processor without the instruction says what it lacks.
; compile: -mcpu=gfx942
; check: v_mfma_f32_16x16x16_f16 v[0:3], v[4:5], v[6:7], v[0:3]
; compile: -mcpu=gfx1100
; error: mai-insts
target triple = "amdgcn-amd-amdhsa"
define <4 x float> @f(<4 x float> %c, <4 x half> %a, <4 x half> %b) {
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %b, <4 x float> %c, i32 0, i32 0, i32 0)
  ret <4 x float> %d
}
declare <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half>, <4 x half>, <4 x float>, i32, i32, i32)
