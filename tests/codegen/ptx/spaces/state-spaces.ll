; compile: -mcpu=sm_90
; check: ld.b32
; check: st.global.b32
; check: ld.const.b32
; check: st.shared.b32
; check: ld.local.b32
; check: st.shared::cluster.b32
define void @f(ptr %p, ptr addrspace(1) %g, ptr addrspace(3) %s, ptr addrspace(4) %c, ptr addrspace(5) %l,
               ptr addrspace(7) %k) {
  %a = load i32, ptr %p
  store i32 %a, ptr addrspace(1) %g
  %b = load volatile i32, ptr addrspace(4) %c
  store i32 %b, ptr addrspace(3) %s
  %d = load volatile i32, ptr addrspace(5) %l
  store i32 %d, ptr addrspace(7) %k
  ret void
}
