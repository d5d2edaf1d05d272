; `ldu` has no form that extends the sign.
; compile: -mcpu=sm_80
; check: ldu.global.b8
; check: cvt.s
; check: ldu.global.v4.b32
; check: ldu.global.b64
define i32 @byte(ptr addrspace(1) %p) {
  %a = call i8 @llvm.nvvm.ldu.global.i.i8.p1(ptr addrspace(1) %p, i32 1)
  %r = sext i8 %a to i32
  ret i32 %r
}

define <4 x float> @vector(ptr addrspace(1) %p) {
  %a = call <4 x float> @llvm.nvvm.ldu.global.f.v4f32.p1(ptr addrspace(1) %p, i32 16)
  ret <4 x float> %a
}

define ptr @pointer(ptr addrspace(1) %p) {
  %a = call ptr @llvm.nvvm.ldu.global.p.p0.p1(ptr addrspace(1) %p, i32 8)
  ret ptr %a
}
