; Two values that trade places in a loop. Scalars go through a free register, since `s_xor` would change SCC.
; compile: -mcpu=gfx1100
; check: v_swap_b32
; check-not: s_xor
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n, i32 %first, i32 %second) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %other = mul i32 %id, %id
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi i32 [ %id, %entry ], [ %b, %loop ]
  %b = phi i32 [ %other, %entry ], [ %a, %loop ]
  %c = phi i32 [ %first, %entry ], [ %d, %loop ]
  %d = phi i32 [ %second, %entry ], [ %c, %loop ]
  %sum = add i32 %a, %c
  store volatile i32 %sum, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
