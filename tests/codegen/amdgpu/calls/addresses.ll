; compile: -mcpu=gfx1100
; check: .amdhsa_uses_dynamic_stack 1
; check: near@rel32@lo+
; check: near@rel32@hi+
; check: s_swappc_b64 s[30:31]
; check: far@gotpcrel32@lo+
; compile: -mcpu=gfx1201
; check: s_sext_i32_i16
declare hidden void @near()
declare void @far()
define amdgpu_kernel void @k() {
  call void @near()
  call void @far()
  ret void
}
