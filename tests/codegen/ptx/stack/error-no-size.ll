; compile: -mcpu=sm_90
; error: the type `target("image")` has no size
define void @f() {
  %p = alloca target("image")
  ret void
}
