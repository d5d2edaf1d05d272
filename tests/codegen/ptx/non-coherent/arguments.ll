; It takes both `noalias` and `readonly`, on the argument itself.
; compile: -mcpu=sm_80
; count: 1 .nc
; check: ld.global.nc.b32
; check: ld.global.b16
; check: ld.global.b64
; compile: -mcpu=sm_80 -O0
; check-not: .nc
define ptx_kernel void @f(ptr noalias readonly %both, ptr noalias %alone, ptr readonly %read, ptr %out) {
  %a = load i32, ptr %both
  store volatile i32 %a, ptr %out
  %b = load i16, ptr %alone
  store volatile i16 %b, ptr %out
  %c = load i64, ptr %read
  store volatile i64 %c, ptr %out
  ret void
}
