; compile: -mcpu=sm_80
; check: atom.relaxed.sys.cas.b32
; check: atom.acq_rel.gpu.cas.b32
; check: fence.sc.sys
; check: atom.acquire.sys.cas.b64
define void @f(ptr %p) {
  %a = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  %b = cmpxchg ptr %p, i32 1, i32 2 syncscope("device") acq_rel acquire
  %c = cmpxchg ptr %p, i64 2, i64 3 seq_cst seq_cst
  ret void
}
