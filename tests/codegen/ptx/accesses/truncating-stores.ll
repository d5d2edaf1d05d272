; compile: -mcpu=sm_80
; check: st.b16 [%rd
; check: ], %rd
; check: st.b32 [%rd
; check: ], 5;
; check-not: cvt
define void @f(ptr %p, ptr %q, i64 %x) {
  %low = trunc i64 %x to i16
  store i16 %low, ptr %p
  store i32 5, ptr %q
  ret void
}
