; compile: -mcpu=sm_90
; check: ld.local.b32
; check: st.local.b32
; check-not: atom.
; check-not: fence
target triple = "nvptx64-nvidia-cuda"

define i32 @f(ptr addrspace(5) %p) {
  %generic = addrspacecast ptr addrspace(5) %p to ptr
  %old = atomicrmw add ptr %generic, i32 1 seq_cst
  ret i32 %old
}
