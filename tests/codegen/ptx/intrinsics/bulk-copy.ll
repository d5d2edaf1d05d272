; A constant flag says whether the operand before it counts.
; compile: -mcpu=sm_90
; check: .version 8.0
; check: mbarrier.init.shared.b64 [barrier], 1;
; check: mbarrier.arrive.expect_tx.release.cta.shared::cta.b64
; check: cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint [%rd0], [%rd1], 64, [barrier], %rd3;
; check: cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes [%rd0], [%rd2, {%r0, %r0}], [barrier];
; check: mbarrier.try_wait.parity.acquire.cta.shared::cta.b64 %p0, [barrier], 0;
@barrier = internal addrspace(3) global i64 undef, align 8

define i1 @f(ptr addrspace(7) %to, ptr addrspace(1) %from, ptr %map, i64 %policy, i32 %x) {
  call void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3) @barrier, i32 1)
  call i64 @llvm.nvvm.mbarrier.arrive.expect.tx.scope.cta.space.cta(ptr addrspace(3) @barrier, i32 64)
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cluster(ptr addrspace(7) %to, ptr addrspace(3) @barrier,
      ptr addrspace(1) %from, i32 64, i16 0, i64 %policy, i1 false, i1 true)
  call void @llvm.nvvm.cp.async.bulk.tensor.g2s.tile.2d(ptr addrspace(7) %to, ptr addrspace(3) @barrier, ptr %map,
      i32 %x, i32 %x, i16 0, i64 0, i1 false, i1 false, i32 0)
  %done = call i1 @llvm.nvvm.mbarrier.try.wait.parity.scope.cta.space.cta(ptr addrspace(3) @barrier, i32 0)
  ret i1 %done
}
declare void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3), i32)
declare i64 @llvm.nvvm.mbarrier.arrive.expect.tx.scope.cta.space.cta(ptr addrspace(3), i32)
declare void @llvm.nvvm.cp.async.bulk.global.to.shared.cluster(ptr addrspace(7), ptr addrspace(3), ptr addrspace(1), i32, i16, i64, i1, i1)
declare void @llvm.nvvm.cp.async.bulk.tensor.g2s.tile.2d(ptr addrspace(7), ptr addrspace(3), ptr, i32, i32, i16, i64, i1, i1, i32)
declare i1 @llvm.nvvm.mbarrier.try.wait.parity.scope.cta.space.cta(ptr addrspace(3), i32)
