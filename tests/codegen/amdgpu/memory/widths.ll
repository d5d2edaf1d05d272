; Each access moves exactly its bytes, in global memory at any alignment.
; compile: -mcpu=gfx1100
; check: odd_integer:
; check: global_store_b64
; check: global_store_b32
; check: bytes:
; check: global_load_b64
; check: global_store_b64
; check: in_lds:
; count: 2 ds_load_u16
; check-not: _b128
target triple = "amdgcn-amd-amdhsa"
define void @odd_integer(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load <3 x i32>, ptr addrspace(1) %p, align 4
  %y = bitcast <3 x i32> %x to i96
  store i96 %y, ptr addrspace(1) %q, align 2
  ret void
}
define void @bytes(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load <8 x i8>, ptr addrspace(1) %p, align 1
  store <8 x i8> %x, ptr addrspace(1) %q, align 1
  ret void
}
define i32 @in_lds(ptr addrspace(3) %p) {
  %x = load i32, ptr addrspace(3) %p, align 2
  ret i32 %x
}
