; compile: -mcpu=sm_90
; check: popc.b64
; check: shf.l.wrap.b32
; check: setp.ne.b32
; check: bar.red.or.pred
define i32 @f(i64 %a) {
  %x = call i32 @llvm.nvvm.popc.ll(i64 %a)
  %y = call i32 @llvm.nvvm.rotate.b32(i32 %x, i32 3)
  %r = call i32 @llvm.nvvm.barrier0.or(i32 %y)
  ret i32 %r
}
declare i32 @llvm.nvvm.popc.ll(i64)
declare i32 @llvm.nvvm.rotate.b32(i32, i32)
declare i32 @llvm.nvvm.barrier0.or(i32)
