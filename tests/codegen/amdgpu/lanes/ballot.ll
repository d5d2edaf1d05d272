; The bits of inactive lanes are arbitrary in a mask, and 0 in a ballot.
; compile: -mcpu=gfx1100
; check: s_and_b32
; check: exec_lo
; compile: -mcpu=gfx942
; check: s_and_b64
; check: exec
target triple = "amdgcn-amd-amdhsa"
define i64 @f(i1 %a, i1 %b) {
  %c = xor i1 %a, %b
  %bits = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
  ret i64 %bits
}
declare i64 @llvm.amdgcn.ballot.i64(i1)
