; compile: -mcpu=sm_90
; With no default, one comparison tells two targets apart.
; count: 1 setp
; check-not: exit
target triple = "nvptx64-nvidia-cuda"

define i32 @f(i32 %x) {
entry:
  switch i32 %x, label %never [ i32 0, label %a  i32 7, label %a  i32 20, label %b  i32 90, label %b ]
a:
  ret i32 1
b:
  ret i32 2
never:
  unreachable
}
