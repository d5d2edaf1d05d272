; compile: -mcpu=sm_90
; error: has more than 16384 parts
define void @f(ptr %p, ptr %q) {
  %a = load [10000 x [10000 x i32]], ptr %p
  store [10000 x [10000 x i32]] %a, ptr %q
  ret void
}
