; compile: -mcpu=sm_80
; count: 6 setp.lt.

; check: byte(
; check: setp.lt.s16
define i1 @byte(i8 %a, i8 %b) {
  %r = icmp slt i8 %a, %b
  ret i1 %r
}

; check: long(
; check: setp.lt.u64
define i1 @long(i64 %a, i64 %b) {
  %r = icmp ult i64 %a, %b
  ret i1 %r
}

; check: pointer(
; check: setp.lt.u64
define i1 @pointer(ptr %a, ptr %b) {
  %r = icmp ult ptr %a, %b
  ret i1 %r
}

; check: half(
; check: setp.lt.u16
define i1 @half(i16 %a, i16 %b) {
  %r = icmp ult i16 %a, %b
  ret i1 %r
}

; check: pair(
; check: setp.lt.s16
; check: setp.lt.s16
define <2 x i1> @pair(<2 x i16> %a, <2 x i16> %b) {
  %r = icmp slt <2 x i16> %a, %b
  ret <2 x i1> %r
}
