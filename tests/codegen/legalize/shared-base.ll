; Constants come out of an index that cannot wrap, so neighbours share one base.
; compile: -mcpu=sm_90
; count: 1 mul.wide.s32
; check: +4]
; check: +4096]
; check: +-12]
define void @f(ptr addrspace(1) %p, i32 %i) {
  %a = add nsw i32 %i, 1
  %b = add nsw i32 %i, 1024
  %c = sub nsw i32 %i, 3
  %wide = sext i32 %b to i64
  %pa = getelementptr i32, ptr addrspace(1) %p, i32 %a
  %pb = getelementptr i32, ptr addrspace(1) %p, i64 %wide
  %pc = getelementptr i32, ptr addrspace(1) %p, i32 %c
  store volatile i32 1, ptr addrspace(1) %pa
  store volatile i32 2, ptr addrspace(1) %pb
  store volatile i32 3, ptr addrspace(1) %pc
  ret void
}
