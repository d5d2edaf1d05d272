; A byte is extended by its load.
; compile: -mcpu=sm_90
; check: ld.global.s8
; check: ld.global.b8
; check-not: and.b
; check-not: cvt.
define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load i8, ptr addrspace(1) %p
  %b = load i8, ptr addrspace(1) %q
  %x = sext i8 %a to i32
  %y = zext i8 %b to i32
  %r = add i32 %x, %y
  ret i32 %r
}
