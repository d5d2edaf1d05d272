; A counter that steps by 2 is even, so neighbouring indices cannot wrap and their loads merge.
; compile: -mcpu=gfx1100
; count: 1 global_load_b64
; check-not: global_load_b32
target triple = "amdgcn-amd-amdhsa"
define float @f(ptr addrspace(1) %data, i32 %row) {
entry:
  %start = mul i32 %row, 48
  br label %loop
loop:
  %counter = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi float [ 0.0, %entry ], [ %sum, %loop ]
  %odd = or disjoint i32 %counter, 1
  %first.index = add i32 %start, %counter
  %second.index = add i32 %start, %odd
  %first.address = getelementptr float, ptr addrspace(1) %data, i32 %first.index
  %second.address = getelementptr float, ptr addrspace(1) %data, i32 %second.index
  %first = load float, ptr addrspace(1) %first.address
  %second = load float, ptr addrspace(1) %second.address
  %partial = fadd float %total, %first
  %sum = fadd float %partial, %second
  %next = add i32 %counter, 2
  %done = icmp eq i32 %next, 48
  br i1 %done, label %exit, label %loop
exit:
  ret float %sum
}
