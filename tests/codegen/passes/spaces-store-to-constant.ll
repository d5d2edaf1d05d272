; compile: -mcpu=sm_90
; There is no `st.const`, and this store may never run.
; check: cvta.const
; check: st.b32
target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) global i32 0

define void @f() {
  store i32 1, ptr addrspacecast (ptr addrspace(4) @table to ptr)
  ret void
}
