; compile: -mcpu=sm_80
; check: .extern .func (.param .b32 $result) callee(
; check: st.param.b32 [$argument0], 7;
; check: call.uni ($returned), callee, ($argument0);
; check: .callprototype
; check: call ($returned), %rd
declare i32 @callee(i32)

define i32 @f(ptr %function) {
  %a = call i32 @callee(i32 7)
  %b = call i32 %function(i32 %a)
  ret i32 %b
}
