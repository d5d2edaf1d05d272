; compile: -mcpu=sm_100
; count: 2 setp.lt.f32
define <2 x i1> @f(<2 x float> %a, <2 x float> %b) {
  %r = fcmp olt <2 x float> %a, %b
  ret <2 x i1> %r
}
