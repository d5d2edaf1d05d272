; compile: -mcpu=sm_70
; check: ld.volatile.b32
; check: ld.relaxed.sys.b32
; check: ld.acquire.sys.b32
; check: fence.sc.sys
; check: ld.acquire.sys.b32
; check: st.relaxed.sys.b32
; check: st.release.sys.b32
; check: fence.sc.sys
; check: st.release.sys.b32
; count: 2 fence
define void @f(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load atomic i32, ptr %p unordered, align 4
  %c = load atomic i32, ptr %p acquire, align 4
  %d = load atomic i32, ptr %p seq_cst, align 4
  store atomic i32 %b, ptr %p monotonic, align 4
  store atomic i32 %c, ptr %p release, align 4
  store atomic i32 %d, ptr %p seq_cst, align 4
  ret void
}
