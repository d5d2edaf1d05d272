; The result of a transcendental instruction is used right after the paths join.
; compile: -mcpu=gfx1100
; check: v_rcp_f32
; check: .LBB0_2:
; check: depctr_va_vdst(0)
; check: v_add_f32
; compile: -mcpu=gfx942
; check: v_rcp_f32
; check: .LBB0_2:
; check: s_nop 0
; check: v_add_f32
; compile: -mcpu=gfx1151
; check-not: depctr
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @across_branch(ptr addrspace(1) %p, float %x, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = bitcast i32 %lane to float
  %wanted = icmp eq i32 %n, 7
  br i1 %wanted, label %invert, label %join

invert:
  call void @llvm.amdgcn.s.sleep(i32 1)
  %inverse = call float @llvm.amdgcn.rcp.f32(float %own)
  br label %join

join:
  %value = phi float [ %own, %entry ], [ %inverse, %invert ]
  %sum = fadd float %value, %x
  call void @llvm.amdgcn.s.sleep(i32 2)
  store float %sum, ptr addrspace(1) %p
  ret void
}
