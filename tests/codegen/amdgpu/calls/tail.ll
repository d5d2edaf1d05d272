; compile: -mcpu=gfx1100
; check: jumps:
; check: s_setpc_b64 s[40:41]
; check: needs_stack:
; check: s_swappc_b64
; check: divergent:
; check: v_readfirstlane_b32
; check: s_swappc_b64
; count: 2 s_swappc_b64
declare hidden i32 @few(i32)
declare hidden i32 @many([40 x i32])
define i32 @jumps(i32 %a) {
  %r = tail call i32 @few(i32 %a)
  ret i32 %r
}
define i32 @needs_stack() {
  %r = tail call i32 @many([40 x i32] zeroinitializer)
  ret i32 %r
}
define i32 @divergent(ptr %f) {
  %r = tail call i32 %f(i32 1)
  ret i32 %r
}
