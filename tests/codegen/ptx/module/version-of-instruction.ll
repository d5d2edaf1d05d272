; An instruction raises an open version, and is refused under a version that is named.
; compile: -mcpu=sm_70
; check: .version 6.3
; compile: -mcpu=sm_70 -mattr=+ptx60
; error: ptx63
define void @f() {
  call void @llvm.nvvm.nanosleep(i32 10)
  ret void
}
