; compile: -mcpu=sm_89
; check: .version 8.1
; check: cvt.rz.relu.f16x2.f32
; check: fma.rn.ftz.relu.f16x2
; check: max.NaN.xorsign.abs.f16x2
; check: cvt.rn.satfinite.e4m3x2.f16x2
; compile: -mcpu=sm_86
; error: sm_86 has no instruction
define i16 @f(float %a, float %b) {
  %x = call <2 x half> @llvm.nvvm.ff2f16x2.rz.relu(float %a, float %b)
  %y = call <2 x half> @llvm.nvvm.fma.rn.ftz.relu.f16x2(<2 x half> %x, <2 x half> %x, <2 x half> %x)
  %z = call <2 x half> @llvm.nvvm.fmax.nan.xorsign.abs.f16x2(<2 x half> %x, <2 x half> %y)
  %r = call i16 @llvm.nvvm.f16x2.to.e4m3x2.rn(<2 x half> %z)
  ret i16 %r
}
declare <2 x half> @llvm.nvvm.ff2f16x2.rz.relu(float, float)
declare <2 x half> @llvm.nvvm.fma.rn.ftz.relu.f16x2(<2 x half>, <2 x half>, <2 x half>)
declare <2 x half> @llvm.nvvm.fmax.nan.xorsign.abs.f16x2(<2 x half>, <2 x half>)
declare i16 @llvm.nvvm.f16x2.to.e4m3x2.rn(<2 x half>)
