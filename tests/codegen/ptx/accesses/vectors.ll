; compile: -mcpu=sm_80
; count: 8 st.volatile
; check: ld.volatile.global.v2.b8
; check: ld.volatile.global.v2.b32
; check: ld.volatile.global.v2.b32
; check: ld.volatile.global.v4.b32
; check: ld.volatile.global.v4.b32
; check: ld.volatile.global.v2.b32
; check: ld.volatile.global.v4.b32
; check: ld.volatile.global.v2.b64
define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %v0 = load volatile <2 x i8>, ptr addrspace(1) %p, align 2
  store volatile <2 x i8> %v0, ptr addrspace(1) %q, align 2
  %v1 = load volatile <8 x i8>, ptr addrspace(1) %p, align 8
  store volatile <8 x i8> %v1, ptr addrspace(1) %q, align 8
  %v2 = load volatile <4 x half>, ptr addrspace(1) %p, align 8
  store volatile <4 x half> %v2, ptr addrspace(1) %q, align 8
  %v3 = load volatile <16 x i8>, ptr addrspace(1) %p, align 16
  store volatile <16 x i8> %v3, ptr addrspace(1) %q, align 16
  %v4 = load volatile <8 x half>, ptr addrspace(1) %p, align 16
  store volatile <8 x half> %v4, ptr addrspace(1) %q, align 16
  %v5 = load volatile <2 x float>, ptr addrspace(1) %p, align 8
  store volatile <2 x float> %v5, ptr addrspace(1) %q, align 8
  %v6 = load volatile <4 x float>, ptr addrspace(1) %p, align 16
  store volatile <4 x float> %v6, ptr addrspace(1) %q, align 16
  %v7 = load volatile <2 x double>, ptr addrspace(1) %p, align 16
  store volatile <2 x double> %v7, ptr addrspace(1) %q, align 16
  ret void
}
