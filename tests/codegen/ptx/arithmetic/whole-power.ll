; compile: -mcpu=sm_90
; count: 3 mul.rn.f32
; check: rcp.rn.f32
define float @f(float %a) {
  %r = call float @llvm.powi.f32.i32(float %a, i32 -5)
  ret float %r
}
declare float @llvm.powi.f32.i32(float, i32)
