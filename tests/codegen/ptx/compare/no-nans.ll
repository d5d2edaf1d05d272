; Without NaNs each mode is the ordered one, and `ord` and `uno` are constants.
; compile: -mcpu=sm_80
; count: 6 setp
; check: setp.eq.f64
; check: setp.ne.f64
; check: setp.lt.f64
; check: setp.le.f64
; check: setp.gt.f64
; check: setp.ge.f64
define void @f(double %a, double %b, ptr %p) {
  %ueq = fcmp nnan ueq double %a, %b
  store volatile i1 %ueq, ptr %p
  %une = fcmp nnan une double %a, %b
  store volatile i1 %une, ptr %p
  %ult = fcmp nnan ult double %a, %b
  store volatile i1 %ult, ptr %p
  %ule = fcmp nnan ule double %a, %b
  store volatile i1 %ule, ptr %p
  %ugt = fcmp nnan ugt double %a, %b
  store volatile i1 %ugt, ptr %p
  %uge = fcmp nnan uge double %a, %b
  store volatile i1 %uge, ptr %p
  %ord = fcmp nnan ord double %a, %b
  store volatile i1 %ord, ptr %p
  %uno = fcmp nnan uno double %a, %b
  store volatile i1 %uno, ptr %p
  ret void
}
