; What exceeds 256 VGPRs goes to AGPRs, if the size of the workgroup leaves any.
; compile: -mcpu=gfx942
; check: v_accvgpr_write_b32
; check: v_accvgpr_read_b32
; check-not: scratch_
; compile: -mcpu=gfx1100
; check: scratch_store
define amdgpu_kernel void @k(ptr addrspace(1) %p) "amdgpu-flat-work-group-size"="1,64" {
  %v0 = load volatile <32 x i32>, ptr addrspace(1) %p
  %v1 = load volatile <32 x i32>, ptr addrspace(1) %p
  %v2 = load volatile <32 x i32>, ptr addrspace(1) %p
  %v3 = load volatile <32 x i32>, ptr addrspace(1) %p
  %v4 = load volatile <32 x i32>, ptr addrspace(1) %p
  %v5 = load volatile <32 x i32>, ptr addrspace(1) %p
  %v6 = load volatile <32 x i32>, ptr addrspace(1) %p
  %v7 = load volatile <32 x i32>, ptr addrspace(1) %p
  %v8 = load volatile <32 x i32>, ptr addrspace(1) %p
  store volatile <32 x i32> %v0, ptr addrspace(1) %p
  store volatile <32 x i32> %v1, ptr addrspace(1) %p
  store volatile <32 x i32> %v2, ptr addrspace(1) %p
  store volatile <32 x i32> %v3, ptr addrspace(1) %p
  store volatile <32 x i32> %v4, ptr addrspace(1) %p
  store volatile <32 x i32> %v5, ptr addrspace(1) %p
  store volatile <32 x i32> %v6, ptr addrspace(1) %p
  store volatile <32 x i32> %v7, ptr addrspace(1) %p
  store volatile <32 x i32> %v8, ptr addrspace(1) %p
  ret void
}
