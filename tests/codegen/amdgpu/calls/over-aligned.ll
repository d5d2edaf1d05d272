; compile: -mcpu=gfx1100
; check: 0xffffff00
define void @f() {
  %p = alloca i32, align 256, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %p
  ret void
}
