; compile: -mcpu=sm_90
; check: fence.sc.sys
; check: fence.sc.gpu
; check: fence.sc.cluster
; check: fence.sc.cta
; compile: -mcpu=sm_80
; error: sm_90
define void @f() {
  fence seq_cst
  fence syncscope("device") seq_cst
  fence syncscope("cluster") seq_cst
  fence syncscope("block") seq_cst
  ret void
}
