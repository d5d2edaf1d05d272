; `.rn` keeps ptxas from fusing what the IR does not allow.
; compile: -mcpu=sm_80
; check: strict(
; check: mul.rn.f32
; check: add.rn.f32
; check: allowed(
; check: fma.rn.f32
; compile: -mcpu=sm_80 -fp-contract=fast
; count: 2 fma.rn.f32
; compile: -mcpu=sm_80 -fp-contract=off
; count: 2 mul.rn.f32
; count: 2 add.rn.f32
define float @strict(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %r = fadd float %product, %c
  ret float %r
}

define float @allowed(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %r = fadd contract float %product, %c
  ret float %r
}
