; compile: -mcpu=sm_90
; A bitwise update of a byte needs no loop.
; check: , -4;
; check: atom.relaxed.sys.or.b32
; check-not: bra
target triple = "nvptx64-nvidia-cuda"

define i8 @f(ptr %p, i8 %x) {
  %old = atomicrmw or ptr %p, i8 %x monotonic
  ret i8 %old
}
