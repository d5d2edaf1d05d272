; compile: -mcpu=sm_80
; check: wmma.load.a.sync.aligned.row.m8n32k16.shared.s8 {%r1}, [%rd0], %r0;
; check: wmma.mma.sync.aligned.row.col.m8n32k16.s32.s8.s8.s32.satfinite
; check: wmma.store.d.sync.aligned.col.m8n32k16.global.s32 [%rd1]
%sums = type { i32, i32, i32, i32, i32, i32, i32, i32 }

define void @f(ptr addrspace(3) %from, ptr addrspace(1) %to, i32 %n) {
  %a = call i32 @llvm.nvvm.wmma.m8n32k16.load.a.row.stride.s8.p3(ptr addrspace(3) %from, i32 %n)
  %all = call %sums @llvm.nvvm.wmma.m8n32k16.mma.row.col.s8.satfinite(i32 %a, i32 %n, i32 %n, i32 %n, i32 %n,
      i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  %d = extractvalue %sums %all, 7
  call void @llvm.nvvm.wmma.m8n32k16.store.d.col.s32.p1(ptr addrspace(1) %to,
      i32 %d, i32 %d, i32 %d, i32 %d, i32 %d, i32 %d, i32 %d, i32 %d)
  ret void
}
declare i32 @llvm.nvvm.wmma.m8n32k16.load.a.row.stride.s8.p3(ptr addrspace(3), i32)
declare %sums @llvm.nvvm.wmma.m8n32k16.mma.row.col.s8.satfinite(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare void @llvm.nvvm.wmma.m8n32k16.store.d.col.s32.p1(ptr addrspace(1), i32, i32, i32, i32, i32, i32, i32, i32)
