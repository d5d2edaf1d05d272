; compile: -mcpu=sm_80
; check: .local .align 16 .b8 $stack
; check: [64];
; check: st.local.b32
; check: ld.local.b32
define i32 @f(i64 %i, i64 %j) {
  %a = alloca [16 x i32], align 16
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %p
  %q = getelementptr i32, ptr %a, i64 %j
  %r = load i32, ptr %q
  ret i32 %r
}
