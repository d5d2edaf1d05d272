; The fourth word is not written.
; compile: -mcpu=sm_80
; count: 2 st.volatile
; check: st.volatile.global.b32
; check: +8]
define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %v0 = load volatile <3 x float>, ptr addrspace(1) %p, align 16
  store volatile <3 x float> %v0, ptr addrspace(1) %q, align 16
  ret void
}
