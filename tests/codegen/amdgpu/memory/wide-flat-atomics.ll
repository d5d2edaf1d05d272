; A flat atomic of 64 bits does not work on scratch, so that case is plain unless the source rules it out.
; compile: -mcpu=gfx1100
; count: 2 flat_atomic_add_u64
; count: 1 scratch_store_b64
target triple = "amdgcn-amd-amdhsa"
define i64 @anywhere(ptr %p, i64 %x) {
  %old = atomicrmw add ptr %p, i64 %x monotonic
  ret i64 %old
}
define i64 @not_private(ptr %p, i64 %x) {
  %old = atomicrmw add ptr %p, i64 %x monotonic, !noalias.addrspace !0
  ret i64 %old
}
!0 = !{i32 5, i32 6}
