; A load from LDS can fill half a register, but not with ECC. A store can always take the high half.
; compile: -mcpu=gfx1100
; check: ds_load_u16_d16_hi
; check: global_store_d16_hi_b16
; compile: -mcpu=gfx942
; check-not: ds_read_u16_d16
; check: global_store_short_d16_hi
target triple = "amdgcn-amd-amdhsa"
define <2 x half> @fill(ptr addrspace(3) %p, <2 x half> %old) {
  %x = load half, ptr addrspace(3) %p
  %new = insertelement <2 x half> %old, half %x, i32 1
  ret <2 x half> %new
}
define void @take(ptr addrspace(1) %p, <2 x half> %pair) {
  %x = extractelement <2 x half> %pair, i32 1
  store half %x, ptr addrspace(1) %p
  ret void
}
