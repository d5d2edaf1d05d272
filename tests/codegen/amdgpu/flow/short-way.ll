; A few vector instructions are not worth a skip, and a function returns with the lanes that it came with.
; compile: -mcpu=gfx1100
; check: s_and_saveexec_b32
; check: v_xor_b32
; check: s_mov_b32 exec_lo
; check: s_setpc_b64
; check-not: branch
target triple = "amdgcn-amd-amdhsa"
define i32 @f(i32 %a, i32 %b) {
entry:
  %c = icmp ult i32 %a, %b
  br i1 %c, label %then, label %join
then:
  %x = xor i32 %a, 77
  br label %join
join:
  %r = phi i32 [%a, %entry], [%x, %then]
  ret i32 %r
}
