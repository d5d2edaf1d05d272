; compile: -mcpu=gfx1100
; error: inline assembly with instructions is not supported
define void @f() {
  call void asm sideeffect "; a comment\0Av_nop", ""()
  ret void
}
