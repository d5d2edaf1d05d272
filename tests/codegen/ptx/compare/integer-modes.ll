; The type says whether it is signed.
; compile: -mcpu=sm_80
; check: setp.eq.b32
; check: setp.ne.b32
; check: setp.lt.s32
; check: setp.le.s32
; check: setp.gt.s32
; check: setp.ge.s32
; check: setp.lt.u32
; check: setp.le.u32
; check: setp.gt.u32
; check: setp.ge.u32
define void @f(i32 %a, i32 %b, ptr %p) {
  %eq = icmp eq i32 %a, %b
  store volatile i1 %eq, ptr %p
  %ne = icmp ne i32 %a, %b
  store volatile i1 %ne, ptr %p
  %slt = icmp slt i32 %a, %b
  store volatile i1 %slt, ptr %p
  %sle = icmp sle i32 %a, %b
  store volatile i1 %sle, ptr %p
  %sgt = icmp sgt i32 %a, %b
  store volatile i1 %sgt, ptr %p
  %sge = icmp sge i32 %a, %b
  store volatile i1 %sge, ptr %p
  %ult = icmp ult i32 %a, %b
  store volatile i1 %ult, ptr %p
  %ule = icmp ule i32 %a, %b
  store volatile i1 %ule, ptr %p
  %ugt = icmp ugt i32 %a, %b
  store volatile i1 %ugt, ptr %p
  %uge = icmp uge i32 %a, %b
  store volatile i1 %uge, ptr %p
  ret void
}
