; compile: -mcpu=sm_90
; An object whose address is stored stays in memory.
; check: st.local.b32
; check: ld.local.b32
target triple = "nvptx64-nvidia-cuda"

define i32 @f(ptr %out) {
  %a = alloca i32
  store i32 1, ptr %a
  store ptr %a, ptr %out
  fence seq_cst
  %x = load i32, ptr %a
  ret i32 %x
}
