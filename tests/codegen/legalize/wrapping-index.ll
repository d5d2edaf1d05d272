; An index that may wrap keeps its constant.
; compile: -mcpu=sm_90
; check: add.s32
; check-not: +4]
define void @f(ptr addrspace(1) %p, i32 %i) {
  %a = add i32 %i, 1
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %a
  store i32 1, ptr addrspace(1) %q
  ret void
}
