; f16 follows the mode of f32, and f64 is never flushed.
; compile: -mcpu=sm_80
; check: setp.lt.ftz.f32
; check: setp.lt.f64
; check: setp.lt.ftz.f16 %p
; check: setp.lt.ftz.f16x2
; check: |%p
define i1 @single(float %a, float %b) #0 {
  %r = fcmp olt float %a, %b
  ret i1 %r
}

define i1 @double(double %a, double %b) #0 {
  %r = fcmp olt double %a, %b
  ret i1 %r
}

define i1 @half(half %a, half %b) #0 {
  %r = fcmp olt half %a, %b
  ret i1 %r
}

define <2 x i1> @pair(<2 x half> %a, <2 x half> %b) #0 {
  %r = fcmp olt <2 x half> %a, %b
  ret <2 x i1> %r
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
