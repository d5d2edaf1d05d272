; compile: -mcpu=sm_90
; check: .maxntid 256, 2
; check: .minnctapersm 2
; check: .maxnreg 40
; check: .entry annotated(
; check: .reqntid 128
; count: 1 .maxnreg
define ptx_kernel void @bounded() "nvvm.maxntid"="256,2" "nvvm.minctasm"="2" "nvvm.maxnreg"="40" {
  ret void
}

define void @annotated() {
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @annotated, !"kernel", i32 1, !"reqntidx", i32 128}
