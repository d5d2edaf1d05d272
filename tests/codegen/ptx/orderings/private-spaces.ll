; No other thread writes these spaces.
; compile: -mcpu=sm_80
; check: ld.const.b32
; check: st.local.b32
; check-not: fence
define void @f(ptr addrspace(4) %c, ptr addrspace(5) %l) {
  %a = load atomic i32, ptr addrspace(4) %c acquire, align 4
  store atomic volatile i32 %a, ptr addrspace(5) %l seq_cst, align 4
  ret void
}
