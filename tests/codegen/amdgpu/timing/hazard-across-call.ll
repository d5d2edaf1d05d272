; Neither side of a call sees the other's instructions, so each leaves no hazard open.
; compile: -mcpu=gfx1100
; check: v_sqrt_f32
; check: depctr_va_vdst(0)
; check: s_setpc_b64
; check: v_rcp_f32
; check: depctr_va_vdst(0)
; check: s_swappc_b64
target triple = "amdgcn-amd-amdhsa"

define internal float @callee(float %x) noinline {
  %root = call float @llvm.amdgcn.sqrt.f32(float %x)
  ret float %root
}

define amdgpu_kernel void @across_call(ptr addrspace(1) %p) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = bitcast i32 %lane to float
  %inverse = call float @llvm.amdgcn.rcp.f32(float %own)
  %result = call float @callee(float %inverse)
  store float %result, ptr addrspace(1) %p
  ret void
}
