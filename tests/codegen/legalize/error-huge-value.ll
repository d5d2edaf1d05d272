; compile: -mcpu=sm_90
; error: has more than 16384 parts
define void @f(ptr %p, ptr %q) {
  %a = load [20000 x i32], ptr %p
  store [20000 x i32] %a, ptr %q
  ret void
}
