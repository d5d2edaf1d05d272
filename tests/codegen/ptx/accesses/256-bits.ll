; Only global memory has them, from sm_100 and PTX 8.8.
; compile: -mcpu=sm_100 -mattr=+ptx88
; count: 1 ld.global.v4.b64
; count: 2 st.shared.v2.b64
; compile: -mcpu=sm_90 -mattr=+ptx88
; count: 2 ld.global.v2.b64
define void @f(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  %v = load <4 x double>, ptr addrspace(1) %p, align 32
  store <4 x double> %v, ptr addrspace(3) %q, align 32
  ret void
}
