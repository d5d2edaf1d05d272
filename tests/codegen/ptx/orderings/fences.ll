; compile: -mcpu=sm_90
; count: 3 fence.acq_rel.sys
; compile: -mcpu=sm_90 -mattr=+ptx86
; check: fence.acquire.sys
; check: fence.release.sys
; check: fence.acq_rel.sys
define void @f() {
  fence acquire
  fence release
  fence acq_rel
  ret void
}
