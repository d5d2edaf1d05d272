; Without any attribute, a kernel asks for no entry register and no hidden argument that it cannot use.
; compile: -mcpu=gfx1101
; check: .amdhsa_kernarg_size 8
; check: .amdhsa_user_sgpr_count 2
; check: .amdhsa_user_sgpr_kernarg_segment_ptr 1
; check-not: dispatch
; check-not: queue
; check-not: workgroup_id_y
; check-not: hidden_
; check-not: v_and_b32
; The hardware of this one needs 16 SGPRs at entry in wave32.
; compile: -mcpu=gfx1100
; check: .amdhsa_user_sgpr_count 15
; compile: -mcpu=gfx1100 -mattr=+wavefrontsize64
; check: .amdhsa_user_sgpr_count 2
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %x, ptr addrspace(1) %out
  ret void
}
