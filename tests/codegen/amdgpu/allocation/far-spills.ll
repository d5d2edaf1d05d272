; A slot beyond the reach of an offset is addressed through a VGPR. gfx12 reaches further.
; compile: -mcpu=gfx1100 --max-registers=12
; check: scratch_store_b128 v
; compile: -mcpu=gfx1201 --max-registers=12
; check: scratch_store_b128 off
; check-not: scratch_store_b128 v
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %array = alloca [8192 x i8], addrspace(5)
  store volatile i8 0, ptr addrspace(5) %array
  %v0 = load volatile <4 x i32>, ptr addrspace(1) %p
  %v1 = load volatile <4 x i32>, ptr addrspace(1) %p
  %v2 = load volatile <4 x i32>, ptr addrspace(1) %p
  %v3 = load volatile <4 x i32>, ptr addrspace(1) %p
  store volatile <4 x i32> %v0, ptr addrspace(1) %p
  store volatile <4 x i32> %v1, ptr addrspace(1) %p
  store volatile <4 x i32> %v2, ptr addrspace(1) %p
  store volatile <4 x i32> %v3, ptr addrspace(1) %p
  ret void
}
