; The counter is uniform in the loop, but each lane keeps the value that it left with.
; compile: -mcpu=gfx1100
; check: s_add_i32
; check: v_mov_b32
; check: s_cbranch_execnz
; check: s_mov_b32 exec_lo
; check: add_nc_u32
; count: 1 s_add_i32
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 3
  %again = icmp ult i32 %next, %id
  br i1 %again, label %loop, label %end
end:
  %sum = add i32 %next, %n
  store i32 %sum, ptr addrspace(1) %p
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
