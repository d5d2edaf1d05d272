; The attributes promise only that nothing writes during one call.
; compile: -mcpu=sm_80
; check: ld.global.b32
define i32 @f(ptr addrspace(1) noalias readonly %p) {
  %a = load i32, ptr addrspace(1) %p
  ret i32 %a
}
