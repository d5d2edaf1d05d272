; A function's version is a lower bound.
; compile: -mcpu=sm_70
; check: .version 6.3
; compile: -mcpu=sm_72 -mattr=+ptx70
; check: .version 7.0
define void @f() "target-features"="+ptx61" {
  call void @llvm.nvvm.nanosleep(i32 10)
  ret void
}
