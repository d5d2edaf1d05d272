; Computing an address changes SCC, so it comes before the comparison.
; compile: -mcpu=gfx1100
; check: s_addc_u32
; check: s_addc_u32
; check: s_cmp_
; check: s_cselect_b64
target triple = "amdgcn-amd-amdhsa"
@a = internal addrspace(1) global i32 0
@b = internal addrspace(1) global i32 0
define amdgpu_kernel void @k(i32 %n) {
  %c = icmp eq i32 %n, 7
  %p = select i1 %c, ptr addrspace(1) @a, ptr addrspace(1) @b
  store i32 %n, ptr addrspace(1) %p
  ret void
}
