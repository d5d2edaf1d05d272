; compile: -mcpu=gfx1100
; error: constraint "{v[0:2]}" does not fit i64
define void @f() {
  call void asm sideeffect "", "{v[0:2]}"(i64 1)
  ret void
}
