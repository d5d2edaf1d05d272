; An offset folds while it fits 32 signed bits.
; compile: -mcpu=sm_80
; check: +2147483647], 1;
; check: +-8], 2;
; check: [cells+12], 3;
; check: add.s64
; check-not: +2147483648]
@cells = addrspace(1) global [4 x i32] zeroinitializer

define void @f(ptr addrspace(1) %p) {
  %last = getelementptr i8, ptr addrspace(1) %p, i64 2147483647
  store volatile i8 1, ptr addrspace(1) %last
  %before = getelementptr i32, ptr addrspace(1) %p, i64 -2
  store volatile i32 2, ptr addrspace(1) %before
  store volatile i32 3, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @cells, i64 3)
  %far = getelementptr i8, ptr addrspace(1) %p, i64 2147483648
  store volatile i8 4, ptr addrspace(1) %far
  ret void
}
