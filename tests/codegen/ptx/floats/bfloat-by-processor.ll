; What the processor lacks is expanded.
; compile: -mcpu=sm_90
; check: add.rn.bf16
; compile: -mcpu=sm_75
; check: add.rn.f32
; check-not: .bf16
define bfloat @f(bfloat %a, bfloat %b) {
  %r = fadd bfloat %a, %b
  ret bfloat %r
}
