; compile: -mcpu=sm_90
; Shared and global memory cannot overlap, so there is one loop of words and one of bytes, both forward.
; count: 1 ld.global.b32
; count: 1 ld.global.b8
; check-not: cvta
target triple = "nvptx64-nvidia-cuda"

define void @f(ptr addrspace(3) %to, ptr addrspace(1) %from, i64 %n) {
  call void @llvm.memmove.p3.p1.i64(ptr addrspace(3) align 4 %to, ptr addrspace(1) align 4 %from, i64 %n, i1 false)
  ret void
}
