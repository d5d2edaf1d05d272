; A struct's padding is not written, and an odd width takes its store size.
; compile: -mcpu=sm_90
; count: 3 st.volatile.global
; check: .b8
; check: .b16
; check: +4]
; check: .b8
; check: +6]
define void @f(ptr addrspace(1) %p) {
  store volatile { i1, i24 } { i1 true, i24 -2 }, ptr addrspace(1) %p, align 4
  ret void
}
