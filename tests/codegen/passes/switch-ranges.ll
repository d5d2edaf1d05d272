; compile: -mcpu=sm_90
; Neighbouring cases share a test, and a case that goes to the default needs none.
; count: 2 setp
; check: setp.le.u32
; check: setp.eq.b32
target triple = "nvptx64-nvidia-cuda"

define i32 @f(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 5, label %a  i32 3, label %a  i32 4, label %a  i32 9, label %b  i32 11, label %other ]
a:
  ret i32 1
b:
  ret i32 2
other:
  ret i32 3
}
