; The constant is set before the branch, so the side without the load needs no change of the exec mask.
; compile: -mcpu=gfx1100
; check: v_mov_b32
; check: s_and_saveexec_b32
; check: global_load_b32
; count: 1 exec_lo
target triple = "amdgcn-amd-amdhsa"
define i32 @f(ptr addrspace(1) %p, i32 %n) {
entry:
  %c = icmp ult i32 %n, 9
  br i1 %c, label %then, label %join
then:
  %x = load i32, ptr addrspace(1) %p
  br label %join
join:
  %r = phi i32 [7, %entry], [%x, %then]
  ret i32 %r
}
