; compile: -mcpu=sm_90
; error: an atomic access to `i32` must be aligned to 4 bytes
target triple = "nvptx64-nvidia-cuda"

define i32 @f(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic, align 2
  ret i32 %old
}
