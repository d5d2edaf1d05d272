; The version on the command line wins over a function's, since it says what the driver can load.
; compile: -mcpu=sm_90 -mattr=+ptx80
; check: .version 8.0
; compile: -mcpu=sm_90
; check: .version 8.8
define void @f() "target-features"="+ptx88" {
  ret void
}
