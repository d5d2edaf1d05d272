; A mask is written again after a vector instruction has read it.
; compile: -mcpu=gfx1100 -mattr=+wavefrontsize64
; check: v_cndmask_b32
; check: v_cmp
; check: depctr_va_vcc(0)
; check: v_cndmask_b32
; count: 1 depctr_
; compile: -mcpu=gfx1201
; check: v_cndmask_b32
; check: v_cmp
; check: depctr_va_vcc(0)
; check: v_cndmask_b32
; count: 1 depctr_
; compile: -mcpu=gfx1100
; check-not: depctr
; compile: -mcpu=gfx942
; check: v_cmp
; check: s_nop
; check: v_cndmask_b32
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @twice(ptr addrspace(1) %p) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is_five = icmp eq i32 %lane, 5
  %a = select i1 %is_five, i32 9, i32 %lane
  %is_seven = icmp eq i32 %a, 7
  %b = select i1 %is_seven, i32 3, i32 %a
  store i32 %b, ptr addrspace(1) %p
  ret void
}
