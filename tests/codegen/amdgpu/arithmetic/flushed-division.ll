; Where denormals are flushed, an exact division works on mantissas and leaves the mode alone.
; compile: -mcpu=gfx1100
; count: 2 v_frexp_mant_f32
; check: v_div_fixup_f32
; check-not: v_div_scale_f32
; check-not: s_denorm_mode
target triple = "amdgcn-amd-amdhsa"
define float @f(float %a, float %b) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %quotient = fdiv float %a, %b
  ret float %quotient
}
