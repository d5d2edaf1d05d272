; A callee waits for its arguments when it begins, and for its result before it returns.
; compile: -mcpu=gfx1100
; check: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; check: global_store_b32
; check: global_load_b32
; check: s_waitcnt vmcnt(0)
; check: s_setpc_b64
; count: 2 vmcnt
; compile: -mcpu=gfx1201
; check: s_wait_loadcnt_dscnt 0x0
; check: s_wait_kmcnt 0x0
; check: global_store_b32
; check: global_load_b32
; check: s_wait_loadcnt 0x0
; check: s_setpc_b64
target triple = "amdgcn-amd-amdhsa"

define internal i32 @callee(i32 %value, ptr addrspace(1) %p) noinline {
  store i32 %value, ptr addrspace(1) %p
  %far = getelementptr i8, ptr addrspace(1) %p, i32 1024
  %loaded = load i32, ptr addrspace(1) %far
  ret i32 %loaded
}

define amdgpu_kernel void @across_call(ptr addrspace(1) %p) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %lane
  %value = load i32, ptr addrspace(1) %own
  %result = call i32 @callee(i32 %value, ptr addrspace(1) %own)
  store i32 %result, ptr addrspace(1) %own
  ret void
}
