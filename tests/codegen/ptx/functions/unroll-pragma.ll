; Only the loop that asks gets it.
; compile: -mcpu=sm_80
; count: 1 .pragma "nounroll";
; check: , 1;
; check: nounroll
; check: , 2;
define void @f(ptr %p) {
entry:
  br label %free
free:
  store volatile i32 1, ptr %p
  %a = load volatile i1, ptr %p
  br i1 %a, label %free, label %rolled
rolled:
  store volatile i32 2, ptr %p
  %b = load volatile i1, ptr %p
  br i1 %b, label %rolled, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
