; compile: -mcpu=sm_80
; check-not: cvt

; check: ld.s16 %r
define i32 @short(ptr %p) {
  %a = load i16, ptr %p
  %r = sext i16 %a to i32
  ret i32 %r
}

; check: ld.s32 %rd
define i64 @word(ptr %p) {
  %a = load i32, ptr %p
  %r = sext i32 %a to i64
  ret i64 %r
}

; check: ld.s8 %rd
define i64 @byte(ptr %p) {
  %a = load i8, ptr %p
  %r = sext i8 %a to i64
  ret i64 %r
}

; check: ld.b32 %rd
define i64 @unsigned(ptr %p) {
  %a = load i32, ptr %p
  %r = zext i32 %a to i64
  ret i64 %r
}
