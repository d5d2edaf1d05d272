; A load never converts a float.
; compile: -mcpu=sm_80

; check: ld.b16
; check: cvt.f32.f16
define float @half(ptr %p) {
  %a = load half, ptr %p
  %r = fpext half %a to float
  ret float %r
}

; check: ld.b32
; check: cvt.f64.f32
define double @single(ptr %p) {
  %a = load float, ptr %p
  %r = fpext float %a to double
  ret double %r
}
