; A sum does not hide that the factors of a product have 32 bits.
; compile: -mcpu=sm_90
; check: mad.wide.u32
; check-not: cvt.
define i64 @f(i32 %a, i32 %b, i64 %c) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %p = mul i64 %x, %y
  %r = add i64 %p, %c
  ret i64 %r
}
