; compile: -mcpu=sm_80
; count: 10 st.volatile
; check: ld.volatile.global.b8
; check: ld.volatile.global.b8
; check: ld.volatile.global.b16
; check: ld.volatile.global.b16
; check: ld.volatile.global.b32
; check: ld.volatile.global.b32
; check: ld.volatile.global.b32
; check: ld.volatile.global.b64
; check: ld.volatile.global.b64
; check: ld.volatile.global.v2.b64
define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %v0 = load volatile i1, ptr addrspace(1) %p, align 1
  store volatile i1 %v0, ptr addrspace(1) %q, align 1
  %v1 = load volatile i8, ptr addrspace(1) %p, align 1
  store volatile i8 %v1, ptr addrspace(1) %q, align 1
  %v2 = load volatile half, ptr addrspace(1) %p, align 2
  store volatile half %v2, ptr addrspace(1) %q, align 2
  %v3 = load volatile bfloat, ptr addrspace(1) %p, align 2
  store volatile bfloat %v3, ptr addrspace(1) %q, align 2
  %v4 = load volatile float, ptr addrspace(1) %p, align 4
  store volatile float %v4, ptr addrspace(1) %q, align 4
  %v5 = load volatile <2 x half>, ptr addrspace(1) %p, align 4
  store volatile <2 x half> %v5, ptr addrspace(1) %q, align 4
  %v6 = load volatile <4 x i8>, ptr addrspace(1) %p, align 4
  store volatile <4 x i8> %v6, ptr addrspace(1) %q, align 4
  %v7 = load volatile double, ptr addrspace(1) %p, align 8
  store volatile double %v7, ptr addrspace(1) %q, align 8
  %v8 = load volatile ptr, ptr addrspace(1) %p, align 8
  store volatile ptr %v8, ptr addrspace(1) %q, align 8
  %v9 = load volatile i128, ptr addrspace(1) %p, align 16
  store volatile i128 %v9, ptr addrspace(1) %q, align 16
  ret void
}
