; A 64-bit rotation by a constant is two funnel shifts, and by 32 it only exchanges the words.
; compile: -mcpu=sm_90
; count: 2 shf.l.wrap.b32
; check: , 19;
; check-not: or.b64
define i64 @f(i64 %a) {
  %b = call i64 @llvm.fshr.i64(i64 %a, i64 %a, i64 13)
  %c = call i64 @llvm.fshl.i64(i64 %b, i64 %b, i64 32)
  ret i64 %c
}
declare i64 @llvm.fshl.i64(i64, i64, i64)
declare i64 @llvm.fshr.i64(i64, i64, i64)
