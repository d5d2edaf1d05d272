; compile: -mcpu=sm_90
; Fills, copies, overlapping types and a join all stay in registers.
; check-not: .local
; check: st.param.b64
target triple = "nvptx64-nvidia-cuda"

define i64 @f(i1 %c, float %x) {
entry:
  %a = alloca [4 x i32]
  %b = alloca i64
  call void @llvm.memset.p0.i64(ptr %a, i8 1, i64 16, i1 false)
  %second = getelementptr [4 x i32], ptr %a, i64 0, i64 1
  br i1 %c, label %write, label %read
write:
  store float %x, ptr %second
  br label %read
read:
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %second, i64 8, i1 false)
  %r = load i64, ptr %b
  ret i64 %r
}
