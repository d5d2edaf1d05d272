; llc loses the volatility of the first load, and crashes on the second.
; compile: -mcpu=sm_80
; check: ld.volatile.global.b32
; check: ld.acquire.sys.global.b32
; check-not: .nc
define ptx_kernel void @f(ptr noalias readonly %p) {
  %a = load volatile i32, ptr %p
  %b = load atomic i32, ptr %p acquire, align 4
  ret void
}
