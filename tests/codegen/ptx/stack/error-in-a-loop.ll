; compile: -mcpu=sm_90
; error: stand outside every loop
define void @f(i1 %c) {
  br label %head
head:
  br i1 %c, label %body, label %end
body:
  %p = alloca i32
  call void @g(ptr %p)
  br label %head
end:
  ret void
}
declare void @g(ptr)
