; compile: -mcpu=sm_90
; error: `fp128`
define void @f(ptr %p) {
  %a = load fp128, ptr %p
  %r = fadd fp128 %a, %a
  store fp128 %r, ptr %p
  ret void
}
