; A clobbered register counts as used.
; compile: -mcpu=gfx942
; check: .amdhsa_next_free_vgpr 20
; check: .amdhsa_accum_offset 12
; check: v_mov_b32_e32 v9, 5
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %r = call i32 asm "", "={v9},0,~{a7}"(i32 5)
  store i32 %r, ptr addrspace(1) %out
  ret void
}
