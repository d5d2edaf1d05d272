; One path has a later load and the other has none, so after they join the first load may be the last.
; compile: -mcpu=gfx1100
; check: global_load_b32
; check: s_cbranch
; check: offset:1024
; check: .LBB0_2:
; check: s_waitcnt vmcnt(0)
; check: ds_store_b32
; count: 1 vmcnt
; compile: -mcpu=gfx942
; check: .LBB0_2:
; check: s_waitcnt vmcnt(0)
; check: ds_write_b32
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
