; There is no `.ftz` on bfloat, and no comparison of it before sm_90.
; compile: -mcpu=sm_90
; check: setp.lt.bf16 %p
; check: setp.lt.bf16x2
; check-not: .ftz
; compile: -mcpu=sm_80
; count: 3 setp.lt
; check-not: lt.bf16
; check-not: ftz.bf16
define i1 @one(bfloat %a, bfloat %b) #0 {
  %r = fcmp olt bfloat %a, %b
  ret i1 %r
}

define <2 x i1> @pair(<2 x bfloat> %a, <2 x bfloat> %b) #0 {
  %r = fcmp olt <2 x bfloat> %a, %b
  ret <2 x i1> %r
}

attributes #0 = { "denormal-fp-math"="preserve-sign" }
