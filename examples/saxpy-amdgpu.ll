; y[i] = a * x[i] + y[i], with one lane for each i below n, in workgroups of 256.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @saxpy(ptr addrspace(1) noalias %y, ptr addrspace(1) noalias readonly %x, float %a, i32 %n) {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = shl i32 %group, 8
  %i = add i32 %first, %lane
  %inside = icmp ult i32 %i, %n
  br i1 %inside, label %update, label %done

update:
  %index = zext i32 %i to i64
  %from = getelementptr inbounds float, ptr addrspace(1) %x, i64 %index
  %to = getelementptr inbounds float, ptr addrspace(1) %y, i64 %index
  %xi = load float, ptr addrspace(1) %from
  %yi = load float, ptr addrspace(1) %to
  %sum = call float @llvm.fmuladd.f32(float %a, float %xi, float %yi)
  store float %sum, ptr addrspace(1) %to
  br label %done

done:
  ret void
}
