; Before gfx12 a signalling NaN would win, so `minimumnum` quiets its operands first.
; compile: -mcpu=gfx942
; count: 2 v_max_f32
; count: 1 v_min_f32
; compile: -mcpu=gfx1201
; count: 1 v_min_num_f32
; check-not: v_max
target triple = "amdgcn-amd-amdhsa"
define float @f(float %a, float %b) {
  %least = call float @llvm.minimumnum.f32(float %a, float %b)
  ret float %least
}
declare float @llvm.minimumnum.f32(float, float)
