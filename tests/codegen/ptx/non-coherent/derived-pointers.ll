; Every object that the address may be based on has to qualify.
; compile: -mcpu=sm_80
; count: 2 .nc
; check: ld.global.nc.b64
; check: ld.b32
; check: ld.global.nc.b16
define ptx_kernel void @f(ptr noalias readonly %p, ptr noalias readonly %q, i1 %c, ptr %out) {
  %inner = load ptr, ptr %p
  %a = load i32, ptr %inner
  store volatile i32 %a, ptr %out
  %either = select i1 %c, ptr %p, ptr %q
  %b = load i16, ptr %either
  store volatile i16 %b, ptr %out
  %number = ptrtoint ptr %q to i64
  %moved = xor i64 %number, 64
  %unknown = inttoptr i64 %moved to ptr addrspace(1)
  %d = load i8, ptr addrspace(1) %unknown
  store volatile i8 %d, ptr %out
  ret void
}
