; Two operations pair in wave32, unless one reads the result of the other or both read one bank.
; compile: -mcpu=gfx1100
; check: v_dual_add_f32 v0, v0, v2 :: v_dual_mul_f32 v1, v1, v3
; count: 1 ::
; compile: -mcpu=gfx1100 -mattr=+wavefrontsize64
; check-not: v_dual
; compile: -mcpu=gfx942
; check-not: v_dual

target triple = "amdgcn-amd-amdhsa"

define <2 x float> @independent(float %a, float %b, float %c, float %d) {
  %x = fadd float %a, %c
  %y = fmul float %b, %d
  %low = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %low, float %y, i32 1
  ret <2 x float> %both
}

define <2 x float> @dependent(float %a, float %b, float %c, float %d) {
  %x = fsub float %a, %c
  %y = fsub float %d, %x
  %low = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %low, float %y, i32 1
  ret <2 x float> %both
}

define <2 x float> @same_bank(float %a, float %b, float %c) {
  %x = fmul float %c, 3.0
  %z = fadd float %c, 2.0
  %low = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %low, float %z, i32 1
  ret <2 x float> %both
}
