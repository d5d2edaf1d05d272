; compile: -mcpu=sm_90
; A store that may overlap, a barrier and too little alignment each keep two loads apart.
; check-not: .v2
; count: 6 ld.global.b32
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @f(ptr %p, ptr %q, ptr %r, ptr %out) {
  %a = load i32, ptr %p, align 8
  store i32 %a, ptr %out
  %p4 = getelementptr i8, ptr %p, i64 4
  %b = load i32, ptr %p4
  %c = load i32, ptr %q, align 8
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %q4 = getelementptr i8, ptr %q, i64 4
  %d = load i32, ptr %q4
  %e = load i32, ptr %r
  %r4 = getelementptr i8, ptr %r, i64 4
  %f = load i32, ptr %r4
  %bc = xor i32 %b, %c
  %de = xor i32 %d, %e
  %bcde = xor i32 %bc, %de
  %all = xor i32 %bcde, %f
  store i32 %all, ptr %out
  ret void
}
