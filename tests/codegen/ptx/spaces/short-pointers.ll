; compile: -mcpu=sm_80 -nvptx-short-ptr
; check: .param .b32 $param0
; check: cvt.u64.u32
; check: cvta.shared.u64
; check: cvta.to.shared.u64
; check: cvt.u32.u64
; compile: -mcpu=sm_80
; check-not: cvt.u
define void @f(ptr addrspace(3) %p, i32 %i, ptr %q) {
  %next = getelementptr i32, ptr addrspace(3) %p, i32 %i
  %generic = addrspacecast ptr addrspace(3) %next to ptr
  store ptr %generic, ptr %q
  %r = addrspacecast ptr %q to ptr addrspace(3)
  store i32 1, ptr addrspace(3) %r
  ret void
}
