; compile: -mcpu=sm_90
; The space and the promise that nothing writes both survive a pointer that goes round a loop.
; check: ld.global.nc.b32
; check: st.shared.b32
; check-not: cvta.shared
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef

define ptx_kernel void @f(ptr noalias readonly %in, ptr %end) {
entry:
  br label %loop
loop:
  %from = phi ptr [ %in, %entry ], [ %from.next, %loop ]
  %to = phi ptr [ addrspacecast (ptr addrspace(3) @tile to ptr), %entry ], [ %to.next, %loop ]
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %from.next = getelementptr i32, ptr %from, i64 1
  %to.next = getelementptr i32, ptr %to, i64 1
  %done = icmp eq ptr %from.next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
