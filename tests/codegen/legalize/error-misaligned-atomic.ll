; compile: -mcpu=sm_90
; error: must be aligned
define i32 @f(ptr %p) {
  %a = load atomic i32, ptr %p monotonic, align 2
  ret i32 %a
}
