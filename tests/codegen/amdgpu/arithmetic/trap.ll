; gfx1100 may ignore the trap, and so also interrupts its queue.
; compile: -mcpu=gfx1100
; check: s_trap 2
; check: s_sendmsg_rtn_b32
; check: s_waitcnt
; check: s_sethalt 5
; compile: -mcpu=gfx1201
; check: s_trap 2
; check-not: s_sethalt
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f() {
  call void @llvm.trap()
  unreachable
}
declare void @llvm.trap()
