; compile: -mcpu=sm_90
; Eight 16-bit elements are four words.
; count: 1 st.global.v4.b32
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @f(ptr %p, half %x) {
  store half %x, ptr %p, align 16
  %p1 = getelementptr half, ptr %p, i64 1
  store half %x, ptr %p1
  %p2 = getelementptr half, ptr %p, i64 2
  store half %x, ptr %p2
  %p3 = getelementptr half, ptr %p, i64 3
  store half %x, ptr %p3
  %p4 = getelementptr half, ptr %p, i64 4
  store half %x, ptr %p4
  %p5 = getelementptr half, ptr %p, i64 5
  store half %x, ptr %p5
  %p6 = getelementptr half, ptr %p, i64 6
  store half %x, ptr %p6
  %p7 = getelementptr half, ptr %p, i64 7
  store half %x, ptr %p7
  ret void
}
