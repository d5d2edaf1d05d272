; On gfx942 a wait inside the loop would hold each round up for the store of the round before.
; compile: -mcpu=gfx942
; check: global_load_dword
; check: s_waitcnt vmcnt(0)
; check: .LBB0_1:
; count: 1 vmcnt
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @before_loop(ptr addrspace(1) %p, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %lane
  %value = load i32, ptr addrspace(1) %own
  br label %loop

loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = add i32 %value, %count
  store i32 %sum, ptr addrspace(1) %own
  %next = add i32 %count, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
