; compile: -mcpu=sm_90
; check: mul.hi.u32
; check: -858993459
; check: mul.hi.s64
; check: 5270498306774157605
; check-not: div.
; check-not: rem.
define i32 @tenth(i32 %a) {
  %r = udiv i32 %a, 10
  ret i32 %r
}

define i64 @weekday(i64 %a) {
  %r = srem i64 %a, 7
  ret i64 %r
}
