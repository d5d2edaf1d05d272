; llc writes a bare `atom.add` for each, which is relaxed and has the device's scope.
; compile: -mcpu=sm_80
; check: atom.acquire.sys.global.add.u32
; check: atom.relaxed.cta.global.add.u32
; check: fence.sc.sys
; check: atom.acq_rel.sys.global.add.u32
define i32 @f(ptr addrspace(1) %p) {
  %a = atomicrmw add ptr addrspace(1) %p, i32 1 acquire
  %b = atomicrmw add ptr addrspace(1) %p, i32 %a syncscope("block") monotonic
  %c = atomicrmw add ptr addrspace(1) %p, i32 %b seq_cst
  ret i32 %c
}
