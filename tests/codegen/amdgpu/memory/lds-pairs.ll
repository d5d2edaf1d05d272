; Two loads from LDS become one, unless a store that may overlap lies between them.
; compile: -mcpu=gfx1100
; check: ds_load_2addr_b32
; check: offset1:10
; check: ds_load_2addr_stride64_b32
; check: offset1:8
; count: 2 ds_load_b32
target triple = "amdgcn-amd-amdhsa"
define i32 @near(ptr addrspace(3) %p, ptr addrspace(3) %other) {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 40
  %x = load i32, ptr addrspace(3) %p
  %y = load i32, ptr addrspace(3) %q
  %z = add i32 %x, %y
  ret i32 %z
}
define i32 @far(ptr addrspace(3) %p, ptr addrspace(3) %other) {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 2048
  %x = load i32, ptr addrspace(3) %p
  %y = load i32, ptr addrspace(3) %q
  %z = add i32 %x, %y
  ret i32 %z
}
define i32 @parted(ptr addrspace(3) %p, ptr addrspace(3) %other) {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 40
  %x = load i32, ptr addrspace(3) %p
  store i32 0, ptr addrspace(3) %other
  %y = load i32, ptr addrspace(3) %q
  %z = add i32 %x, %y
  ret i32 %z
}
