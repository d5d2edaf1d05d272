; compile: -mcpu=sm_90
; check: atom.relaxed.cta.global.max.s32
; check: atom.relaxed.sys.global.cas.b64
; check: atom.relaxed.gpu.global.add.f32
define ptx_kernel void @f(ptr %p) {
  call i32 @llvm.nvvm.atomic.max.gen.i.cta.i32.p0(ptr %p, i32 1)
  call i64 @llvm.nvvm.atomic.cas.gen.i.sys.i64.p0(ptr %p, i64 1, i64 2)
  call float @llvm.nvvm.atomic.load.add.f32.p0(ptr %p, float 1.0)
  ret void
}
declare i32 @llvm.nvvm.atomic.max.gen.i.cta.i32.p0(ptr, i32)
declare i64 @llvm.nvvm.atomic.cas.gen.i.sys.i64.p0(ptr, i64, i64)
declare float @llvm.nvvm.atomic.load.add.f32.p0(ptr, float)
