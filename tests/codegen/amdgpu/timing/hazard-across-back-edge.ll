; The result of a transcendental instruction is used at the top of the next round.
; compile: -mcpu=gfx1100
; check: .LBB0_1:
; check: depctr_va_vdst(0)
; check: v_add_f32
; check: v_rcp_f32
; check: s_cbranch_scc1 .LBB0_1
; compile: -mcpu=gfx1100 --skip-pass=hazards
; check-not: depctr
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @across_back_edge(ptr addrspace(1) %p, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = bitcast i32 %lane to float
  br label %loop

loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = phi float [ %own, %entry ], [ %inverse, %loop ]
  %sum = fadd float %value, 1.0
  %inverse = call float @llvm.amdgcn.rcp.f32(float %sum)
  %next = add i32 %count, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  store float %inverse, ptr addrspace(1) %p
  ret void
}
