; The host looks it up by its name, so it cannot be given another.
; compile: -mcpu=sm_80
; error: is not a PTX identifier
define ptx_kernel void @a.b() {
  ret void
}
