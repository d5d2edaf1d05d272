; compile: -mcpu=sm_80
; check: ld.param.b32
; check-not: %rd
target datalayout = "e-p3:32:32-i64:64"

define void @f(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  ret void
}
