; After a page fault gfx942 replays a run of loads, so the second may not overwrite the address of the first.
; compile: -mcpu=gfx942
; check: global_load_dword
; check: s_nop 0
; check: global_load_dword
; compile: -mcpu=gfx1100
; check-not: s_nop
target triple = "amdgcn-amd-amdhsa"

define i32 @both(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  %sum = add i32 %a, %b
  ret i32 %sum
}
