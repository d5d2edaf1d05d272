; Only `preserve-sign` is what `.ftz` does.
; compile: -mcpu=sm_80
; check: setp.lt.f32
define i1 @f(float %a, float %b) #0 {
  %r = fcmp olt float %a, %b
  ret i1 %r
}

attributes #0 = { "denormal-fp-math-f32"="positive-zero" }
