; compile: -mcpu=sm_90
; check: bar.sync 0
; check: st.param.b64 [$result], -1
define i64 @f(ptr %p) convergent {
  %t = call token @llvm.experimental.convergence.entry()
  %m = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  call void @llvm.nvvm.barrier0() [ "convergencectrl"(token %t) ]
  call void @llvm.invariant.end.p0(ptr %m, i64 4, ptr %p)
  %n = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  %k = call i1 @llvm.is.constant.p0(ptr %p)
  %r = select i1 %k, i64 5, i64 %n
  ret i64 %r
}
declare token @llvm.experimental.convergence.entry()
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.invariant.end.p0(ptr, i64, ptr)
declare void @llvm.nvvm.barrier0()
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare i1 @llvm.is.constant.p0(ptr)
