; An `alloca` that runs at most once needs no dynamic stack.
; compile: -mcpu=sm_90
; check: .local .align 4 .b8
define void @f(i1 %c) {
  br i1 %c, label %then, label %end
then:
  %p = alloca i32
  call void @g(ptr %p)
  br label %end
end:
  ret void
}
declare void @g(ptr)
