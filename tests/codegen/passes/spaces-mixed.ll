; compile: -mcpu=sm_90
; A choice of two spaces stays generic, and a choice that may be written is not read through `.nc`.
; check: ld.global.b32
; check: ld.volatile.global.b32
; check: st.b32
; check-not: .nc
target triple = "nvptx64-nvidia-cuda"

@cell = internal addrspace(3) global i32 undef

define ptx_kernel void @f(ptr noalias readonly %in, ptr %out, i1 %c) {
  %either = select i1 %c, ptr %in, ptr %out
  %x = load i32, ptr %either
  %y = load volatile i32, ptr %in
  %sum = add i32 %x, %y
  %to = select i1 %c, ptr %out, ptr addrspacecast (ptr addrspace(3) @cell to ptr)
  store i32 %sum, ptr %to
  ret void
}
