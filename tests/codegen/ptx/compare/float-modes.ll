; `false` and `true` need no comparison.
; compile: -mcpu=sm_80
; count: 14 setp
; check: setp.eq.f32
; check: setp.ne.f32
; check: setp.lt.f32
; check: setp.le.f32
; check: setp.gt.f32
; check: setp.ge.f32
; check: setp.equ.f32
; check: setp.neu.f32
; check: setp.ltu.f32
; check: setp.leu.f32
; check: setp.gtu.f32
; check: setp.geu.f32
; check: setp.num.f32
; check: setp.nan.f32
define void @f(float %a, float %b, ptr %p) {
  %oeq = fcmp oeq float %a, %b
  store volatile i1 %oeq, ptr %p
  %one = fcmp one float %a, %b
  store volatile i1 %one, ptr %p
  %olt = fcmp olt float %a, %b
  store volatile i1 %olt, ptr %p
  %ole = fcmp ole float %a, %b
  store volatile i1 %ole, ptr %p
  %ogt = fcmp ogt float %a, %b
  store volatile i1 %ogt, ptr %p
  %oge = fcmp oge float %a, %b
  store volatile i1 %oge, ptr %p
  %ueq = fcmp ueq float %a, %b
  store volatile i1 %ueq, ptr %p
  %une = fcmp une float %a, %b
  store volatile i1 %une, ptr %p
  %ult = fcmp ult float %a, %b
  store volatile i1 %ult, ptr %p
  %ule = fcmp ule float %a, %b
  store volatile i1 %ule, ptr %p
  %ugt = fcmp ugt float %a, %b
  store volatile i1 %ugt, ptr %p
  %uge = fcmp uge float %a, %b
  store volatile i1 %uge, ptr %p
  %ord = fcmp ord float %a, %b
  store volatile i1 %ord, ptr %p
  %uno = fcmp uno float %a, %b
  store volatile i1 %uno, ptr %p
  %false = fcmp false float %a, %b
  store volatile i1 %false, ptr %p
  %true = fcmp true float %a, %b
  store volatile i1 %true, ptr %p
  ret void
}
