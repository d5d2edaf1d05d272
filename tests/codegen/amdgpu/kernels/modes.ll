; compile: -mcpu=gfx942 -mattr=-xnack,+sramecc,+tgsplit
; check: "amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-"
; check: .amdhsa_float_denorm_mode_32 0
; check: .amdhsa_float_denorm_mode_16_64 3
; check: .amdhsa_ieee_mode 0
; check: .amdhsa_tg_split 1
; compile: -mcpu=gfx1201 -mattr=+cumode
; check: "amdgcn-amd-amdhsa--gfx1201"
; check: .amdhsa_workgroup_processor_mode 0
; check-not: ieee
define amdgpu_kernel void @k() "denormal-fp-math-f32"="preserve-sign,preserve-sign" "amdgpu-ieee"="false" {
  ret void
}
