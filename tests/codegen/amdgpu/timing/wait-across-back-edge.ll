; A load at the end of a loop is used at its top.
; compile: -mcpu=gfx1100
; check: .LBB0_1:
; check: s_waitcnt vmcnt(0)
; check: ds_store_b32
; check: global_load_b32
; count: 1 vmcnt
; compile: -mcpu=gfx1201
; check: .LBB0_1:
; check: s_wait_loadcnt 0x0
; check: ds_store_b32
; check: global_load_b32
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @across_back_edge(ptr addrspace(1) %p, ptr addrspace(3) %q, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %lane
  br label %loop

loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = phi i32 [ 0, %entry ], [ %loaded, %loop ]
  store i32 %value, ptr addrspace(3) %q
  call void @llvm.amdgcn.s.sleep(i32 1)
  %loaded = load i32, ptr addrspace(1) %own
  %next = add i32 %count, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
