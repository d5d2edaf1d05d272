; A mask with nearby uses is in VCC, unless it overlaps another or lives across a call.
; compile: -mcpu=gfx1100
; check: v_cmp_lt_u32_e32 vcc_lo, v0, v1
; check: v_cmp_eq_u32_e64 s
; check: v_cndmask_b32_e32
; check: v_cndmask_b32_e64
; check: v_cndmask_b32_e32
; check: v_cmp_gt_i32_e64 s
; compile: -mcpu=gfx942
; check: v_cmp_lt_u32_e32 vcc, v0, v1
; check: v_cmp_eq_u32_e64 s[
; check: v_cmp_gt_i32_e64 s[

target triple = "amdgcn-amd-amdhsa"

declare void @elsewhere()

define i32 @overlapping(i32 %a, i32 %b, i32 %c, i32 %d) {
  %p = icmp ult i32 %a, %b
  %q = icmp eq i32 %c, %d
  %x = select i1 %p, i32 %c, i32 %d
  %y = select i1 %q, i32 %x, i32 %b
  %z = select i1 %p, i32 %y, i32 %a
  ret i32 %z
}

define i32 @across_a_call(i32 %a, i32 %b) {
  %p = icmp sgt i32 %a, %b
  %x = select i1 %p, i32 %a, i32 7
  store volatile i32 %x, ptr addrspace(3) null
  call void @elsewhere()
  %y = select i1 %p, i32 3, i32 9
  ret i32 %y
}
