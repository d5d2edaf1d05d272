; compile: -mcpu=sm_80
; check: div.rn.ftz.f32
; check: sqrt.rn.ftz.f32
; check: add.rn.f64
define double @f(float %a, float %b, double %c) "denormal-fp-math-f32"="preserve-sign" {
  %quotient = fdiv float %a, %b
  %root = call float @llvm.sqrt.f32(float %quotient)
  %wide = fpext float %root to double
  %r = fadd double %wide, %c
  ret double %r
}
