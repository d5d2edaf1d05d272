; compile: -mcpu=sm_90
; check: .version 8.4
; check: atom.relaxed.sys.cas.b128
; compile: -mcpu=sm_80
; error: sm_80
define i128 @f(ptr %p) {
  %a = load atomic i128, ptr %p monotonic, align 16
  ret i128 %a
}
