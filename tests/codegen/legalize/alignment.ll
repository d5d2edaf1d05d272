; An access is halved until it is aligned.
; compile: -mcpu=sm_80
; count: 2 ld.volatile.global.v2.b32
; count: 4 st.volatile.global.b32
; count: 4 ld.volatile.global.b8
; count: 2 st.volatile.global.b16
define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %v = load volatile <4 x float>, ptr addrspace(1) %p, align 8
  store volatile <4 x float> %v, ptr addrspace(1) %q, align 4
  %w = load volatile float, ptr addrspace(1) %p, align 1
  store volatile float %w, ptr addrspace(1) %q, align 2
  ret void
}
