; compile: -mcpu=sm_80
; check: st.v4.b32
; check: {16843009, 16843009, 16843009, 16843009};
; check-not: bra
define void @f(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 1, i64 16, i1 false)
  ret void
}
