; An integer takes at least 32 bits, and is extended as its attribute says.
; compile: -mcpu=sm_80
; check: .visible .func (.param .b32 $result) f(
; check: .param .b32 $param0
; check: .param .b32 $param1
; check: .param .b64 $param2
; check: .param .align 16 .b8 $param3[16]
; check: .param .align 2 .b8 $param4[2]
; check: st.param.b32 [$result], -2;
define signext i8 @f(i1 %a, i24 %b, i40 %c, i128 %d, half %e) {
  ret i8 -2
}
