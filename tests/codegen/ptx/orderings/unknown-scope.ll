; compile: -mcpu=sm_90
; error: agent
define void @f() {
  fence syncscope("agent") seq_cst
  ret void
}
