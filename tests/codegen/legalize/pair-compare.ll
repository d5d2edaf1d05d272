; Two lanes are compared at a time, and `nnan` makes a scalar comparison ordered.
; compile: -mcpu=sm_90
; count: 1 setp.ltu.f16x2
; count: 2 setp.
define <3 x half> @f(<3 x half> %a, <3 x half> %b) {
  %c = fcmp nnan ult <3 x half> %a, %b
  %r = select <3 x i1> %c, <3 x half> %a, <3 x half> %b
  ret <3 x half> %r
}
