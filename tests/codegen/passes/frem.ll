; compile: -mcpu=sm_90
; The remainder is exact, so it is taken of the significands and no float is rounded.
; check: rem.u32
; check-not: div.
target triple = "nvptx64-nvidia-cuda"

define float @f(float %x, float %y) {
  %r = frem float %x, %y
  ret float %r
}
