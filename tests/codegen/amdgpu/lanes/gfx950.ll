; gfx950 has products of twice the depth, and 160 KiB of LDS.
; compile: -mcpu=gfx950 -filetype=asm
; check: .amdhsa_group_segment_fixed_size 131072
; check: v_mfma_f32_16x16x32_f16
@tile = internal addrspace(3) global [8192 x <8 x half>] poison

define amdgpu_kernel void @product(ptr addrspace(1) %out, i32 %row) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <8 x half>, ptr addrspace(3) @tile, i32 %lane
  %a = load <8 x half>, ptr addrspace(3) %from
  %to = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %lane
  %c = load <4 x float>, ptr addrspace(1) %to
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x32.f16(<8 x half> %a, <8 x half> %a, <4 x float> %c, i32 0, i32 0, i32 0)
  store <4 x float> %d, ptr addrspace(1) %to
  ret void
}
