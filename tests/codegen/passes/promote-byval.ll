; compile: -mcpu=sm_90
; Only the member that is read is loaded.
; count: 1 ld.param
; check: [$param0+400]
; check-not: .local
target triple = "nvptx64-nvidia-cuda"

define i32 @f(ptr byval([200 x i32]) align 4 %s) {
  %member = getelementptr i32, ptr %s, i64 100
  %x = load i32, ptr %member
  ret i32 %x
}
