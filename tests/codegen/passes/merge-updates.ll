; compile: -mcpu=sm_90
; Loads pass stores to other bytes of the same base, and types of one size share an access.
; count: 1 ld.global.v2.b32
; count: 1 st.global.v2.b32
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @f(ptr %p) {
  %x = load i32, ptr %p, align 8
  %x1 = add i32 %x, 1
  store i32 %x1, ptr %p, align 8
  %q = getelementptr i8, ptr %p, i64 4
  %y = load float, ptr %q, align 4
  %y1 = fadd float %y, 1.0
  store float %y1, ptr %q, align 4
  ret void
}
