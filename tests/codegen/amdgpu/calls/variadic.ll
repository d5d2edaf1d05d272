; A `double` after an `i32` is at offset 4.
; compile: -mcpu=gfx1100
; check: second:
; check: v0, 4
; check: flat_load_b64 v[
; check: caller:
; check: offset:4
; check: src_private_base
define double @second(...) {
  %list = alloca ptr, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  %a = va_arg ptr addrspace(5) %list, i32
  %b = va_arg ptr addrspace(5) %list, double
  call void @llvm.va_end.p5(ptr addrspace(5) %list)
  ret double %b
}
define double @caller() {
  %r = call double (...) @second(i32 1, double 2.0)
  ret double %r
}
