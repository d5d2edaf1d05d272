; The callee gets a copy of the object.
; compile: -mcpu=sm_80
; check: f(
; check: .param .align 4 .b8 $argument0[12];
; check: [$argument0+8]
; check: call.uni callee, ($argument0);
declare void @callee(ptr byval([3 x i32]) align 4)

define void @f(ptr %p) {
  call void @callee(ptr byval([3 x i32]) align 4 %p)
  ret void
}
