; compile: -mcpu=sm_90
; error: `fadd` on `fp128` is not supported
define void @f(ptr %p) {
  %a = load fp128, ptr %p
  %r = fadd fp128 %a, %a
  store fp128 %r, ptr %p
  ret void
}
