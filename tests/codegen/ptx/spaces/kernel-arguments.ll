; A kernel's pointer argument points to global memory. A pointer that is loaded may point anywhere.
; compile: -mcpu=sm_80
; count: 1 cvta.to.global.u64
; check: ld.global.b64
; check: st.b32
; compile: -mcpu=sm_80 -O0
; check-not: .global
define ptx_kernel void @f(ptr %p) {
  %q = load ptr, ptr %p
  store i32 1, ptr %q
  ret void
}
