; A volatile atomic access has the system's scope.
; compile: -mcpu=sm_80
; check: ld.volatile.global.b32
; check: st.volatile.shared.b32
; check: st.release.sys.global.b32
; compile: -mcpu=sm_80 -mattr=+ptx82
; check: ld.mmio.relaxed.sys.global.b32
; check: st.volatile.shared.b32
define void @f(ptr addrspace(1) %g, ptr addrspace(3) %s) {
  %a = load atomic volatile i32, ptr addrspace(1) %g monotonic, align 4
  store atomic volatile i32 %a, ptr addrspace(3) %s monotonic, align 4
  store atomic volatile i32 %a, ptr addrspace(1) %g syncscope("block") release, align 4
  ret void
}
