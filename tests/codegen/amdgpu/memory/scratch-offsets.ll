; Before gfx12 the register must not be negative.
; compile: -mcpu=gfx942
; check-not: offset:32
; compile: -mcpu=gfx1201
; check: offset:32
target triple = "amdgcn-amd-amdhsa"
define i32 @f(ptr addrspace(5) %p) {
  %a = getelementptr i8, ptr addrspace(5) %p, i32 32
  %x = load i32, ptr addrspace(5) %a
  ret i32 %x
}
