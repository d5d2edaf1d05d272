; compile: -mcpu=sm_70
; check: .version 6.0
; check: .target sm_70
; compile: -mcpu=sm_90
; check: .version 7.8
; check: .target sm_90
; compile: -mcpu=sm_90a
; check: .version 8.0
; check: .target sm_90a
; compile: -mcpu=sm_100f
; check: .version 8.8
; check: .target sm_100f
; compile: -mcpu=sm_121
; check: .version 8.8
; check: .target sm_121
; compile: -mcpu=sm_80 -mattr=+ptx85
; check: .version 8.5
; check: .target sm_80
define ptx_kernel void @f() {
  ret void
}
