; Only the header loads them, and it has 256 bytes.
; compile: -mcpu=gfx942
; check: .amdhsa_user_sgpr_count 5
; check: .amdhsa_user_sgpr_kernarg_preload_length 3
; check: s_load_dwordx2 s[2:3], s[0:1], 0
; check: s_load_dword s4, s[0:1],
; check: s_branch 58
; count: 2 s_load_
; compile: -mcpu=gfx1100
; check-not: preload
define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i32 inreg %a) {
  store i32 %a, ptr addrspace(1) %out
  ret void
}
