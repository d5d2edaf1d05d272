; A cast between shared and cluster memory goes through the generic space.
; compile: -mcpu=sm_90
; check: cvta.shared.u64
; check: cvta.to.shared::cluster.u64
; compile: -mcpu=sm_80
; error: sm_90
define ptr addrspace(7) @f(ptr addrspace(3) %p) {
  %r = addrspacecast ptr addrspace(3) %p to ptr addrspace(7)
  ret ptr addrspace(7) %r
}
