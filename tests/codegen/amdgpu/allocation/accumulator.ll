; A tuple that a loop carries stays in place: the only moves are those that clear it.
; compile: -mcpu=gfx942
; count: 2 v_mov_b64
; check: v_mfma_f32_16x16x4_f32
; check-not: v_pk_mov_b32
define void @f(ptr addrspace(1) %p, float %a, float %b, i32 inreg %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <4 x float> [ zeroinitializer, %entry ], [ %new, %loop ]
  %new = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %b, <4 x float> %sum, i32 0, i32 0, i32 0)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store <4 x float> %new, ptr addrspace(1) %p
  ret void
}
