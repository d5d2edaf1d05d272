; compile: -mcpu=sm_90
; The pieces are the widest that are aligned, and all are loaded before any is stored.
; check: ld.v4.b32
; check: ld.b32
; check: ld.b8
; check: st.v4.b32
; check: st.b32
; check: st.b8
; check-not: bra
target triple = "nvptx64-nvidia-cuda"

define void @f(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 21, i1 false)
  ret void
}
