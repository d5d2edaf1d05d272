; compile: -mcpu=sm_90
; check: shr.u64
; check-not: bra
target triple = "nvptx64-nvidia-cuda"

define i128 @f(i128 %x) {
  %q = udiv i128 %x, 73786976294838206464
  ret i128 %q
}
