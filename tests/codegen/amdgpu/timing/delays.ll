; One `s_delay_alu` serves two instructions: the reciprocal waits for the last vector result, and the sum for the last
; transcendental one.
; compile: -mcpu=gfx1201
; check: v_mul_f32
; check: s_delay_alu 0x291
; check: v_rcp_f32
; check: v_add_f32
; compile: -mcpu=gfx942
; check-not: s_delay_alu
target triple = "amdgcn-amd-amdhsa"

define float @chain(float %x) {
  %square = fmul float %x, %x
  %inverse = call float @llvm.amdgcn.rcp.f32(float %square)
  %sum = fadd float %inverse, 1.0
  ret float %sum
}
