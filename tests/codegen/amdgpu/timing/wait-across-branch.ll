target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @across_branch(ptr addrspace(1) %p, ptr addrspace(3) %q, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %lane
  %first = load i32, ptr addrspace(1) %own
  %wanted = icmp eq i32 %n, 7
  br i1 %wanted, label %more, label %join

more:
  %far = getelementptr i8, ptr addrspace(1) %own, i32 1024
  %loaded = load i32, ptr addrspace(1) %far
  br label %join

join:
  %second = phi i32 [ %lane, %entry ], [ %loaded, %more ]
  store volatile i32 %first, ptr addrspace(3) %q
  store volatile i32 %second, ptr addrspace(3) %q
  ret void
}
