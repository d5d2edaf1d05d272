; A factor for both lanes is read from the pair that it happens to be in.
; compile: -mcpu=gfx942
; count: 1 v_pk_fma_f32
; check: v[4:5]
; check: op_sel:[
; check-not: v_mov_b32
; compile: -mcpu=gfx1100
; check-not: v_pk_
target triple = "amdgcn-amd-amdhsa"
define <2 x float> @f(<2 x float> %a, <2 x float> %b, float %unused, float %c) {
  %first = insertelement <2 x float> poison, float %c, i32 0
  %both = shufflevector <2 x float> %first, <2 x float> poison, <2 x i32> zeroinitializer
  %sum = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %both, <2 x float> %b, <2 x float> %a)
  ret <2 x float> %sum
}
declare <2 x float> @llvm.fmuladd.v2f32(<2 x float>, <2 x float>, <2 x float>)
