; The wait states after an MFMA depend on its length, and on what comes next.
; compile: -mcpu=gfx942
; check: stored:
; check: v_mfma_f32_32x32x8_f16
; check: s_nop 10
; check: global_store
; A sum is forwarded to the next product at once, unless the product takes only two passes.
; check: chained:
; check: v_mfma_f32_16x16x16_f16
; check: v_mfma_f32_16x16x16_f16
; check: s_nop 6
; check: chained_short:
; check: v_mfma_f32_4x4x1_16b_f32
; check: s_nop 1
; check: v_mfma_f32_4x4x1_16b_f32
; check: as_factor:
; check: v_mfma_f64_4x4x4_4b_f64
; check: s_nop 5
; check: v_mfma_f64_4x4x4_4b_f64
; check: s_nop 8
; check: global_store
; check: dots:
; check: v_dot4_i32_i8
; check: s_nop 2
; check: v_dot4_u32_u8
target triple = "amdgcn-amd-amdhsa"

define void @stored(<4 x half> %a, <16 x float> %c, ptr addrspace(1) %p) {
  %d = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %a, <4 x half> %a, <16 x float> %c, i32 0, i32 0, i32 0)
  %first = extractelement <16 x float> %d, i32 0
  store float %first, ptr addrspace(1) %p
  ret void
}

define void @chained(<4 x float> %c, <4 x half> %a, ptr addrspace(1) %p) {
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %c, i32 0, i32 0, i32 0)
  %e = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %d, i32 0, i32 0, i32 0)
  store <4 x float> %e, ptr addrspace(1) %p
  ret void
}

define <4 x float> @chained_short(<4 x float> %c, float %a) {
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> %c, i32 0, i32 0, i32 0)
  %e = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> %d, i32 0, i32 0, i32 0)
  ret <4 x float> %e
}

define void @as_factor(double %a, double %b, double %c, ptr addrspace(1) %p) {
  %d = call double @llvm.amdgcn.mfma.f64.4x4x4f64(double %a, double %a, double %b, i32 0, i32 0, i32 0)
  %e = call double @llvm.amdgcn.mfma.f64.4x4x4f64(double %d, double %a, double %c, i32 0, i32 0, i32 0)
  store double %e, ptr addrspace(1) %p
  ret void
}

define i32 @dots(i32 %a, i32 %b) {
  %c = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %b, i32 0, i1 false)
  %d = call i32 @llvm.amdgcn.udot4(i32 %a, i32 %b, i32 %c, i1 false)
  ret i32 %d
}
