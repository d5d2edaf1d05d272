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
