; compile: -mcpu=gfx1100
; error: has no calling convention `amdgpu_ps`
define amdgpu_ps void @shader() {
  ret void
}
