; PTX has no instruction for either, so they work on the bits and multiply by powers of two.
; compile: -mcpu=sm_90
; check: 0f4B800000
; count: 4 mul.rn.f32
define float @f(float %a) {
  %pair = call { float, i32 } @llvm.frexp.f32.i32(float %a)
  %significand = extractvalue { float, i32 } %pair, 0
  %exponent = extractvalue { float, i32 } %pair, 1
  %r = call float @llvm.ldexp.f32.i32(float %significand, i32 %exponent)
  ret float %r
}
declare { float, i32 } @llvm.frexp.f32.i32(float)
declare float @llvm.ldexp.f32.i32(float, i32)
