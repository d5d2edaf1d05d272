; A uniform comparison reaches its select through SCC. Only gfx12 compares floats so.
; compile: -mcpu=gfx1201
; check: s_cmp_lt_f32
; check: s_cselect_b32
; check-not: v_cmp
; compile: -mcpu=gfx1100
; check: v_cmp_lt_f32
; check: v_cndmask_b32
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %out, float %a, float %b, i32 %c, i32 %d) {
  %less = fcmp olt float %a, %b
  %chosen = select i1 %less, i32 %c, i32 %d
  store i32 %chosen, ptr addrspace(1) %out
  ret void
}
