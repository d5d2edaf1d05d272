; The end of the `if` brings back the lanes that left the loop, so the loop saves no mask of its own.
; compile: -mcpu=gfx1100
; count: 2 saveexec
; count: 1 exec_lo
; check: s_cbranch_execz
; check: s_cbranch_execnz
; check-not: s_branch
target triple = "amdgcn-amd-amdhsa"
define void @f(ptr addrspace(3) %p, i32 %from, i32 %to) {
entry:
  %any = icmp ult i32 %from, %to
  br i1 %any, label %loop, label %end
loop:
  %i = phi i32 [%from, %entry], [%next, %loop]
  store volatile i32 %i, ptr addrspace(3) %p
  %next = add i32 %i, 32
  %again = icmp ult i32 %next, %to
  br i1 %again, label %loop, label %end
end:
  ret void
}
