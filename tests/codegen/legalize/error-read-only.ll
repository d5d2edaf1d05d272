; compile: -mcpu=sm_90
; error: address space 4 cannot be written
define void @f(ptr addrspace(4) %p) {
  store i32 1, ptr addrspace(4) %p
  ret void
}
