; compile: -mcpu=sm_90
; check-not: trap
; check: ret;
target triple = "nvptx64-nvidia-cuda"

define void @f() {
entry:
  br i1 false, label %dead, label %done
dead:
  call void @llvm.trap()
  br label %done
done:
  ret void
}
