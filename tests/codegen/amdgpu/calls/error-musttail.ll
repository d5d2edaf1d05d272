; compile: -mcpu=gfx1100
; error: cannot be a tail call: the callee may differ between lanes
define i32 @f(ptr %g) {
  %r = musttail call i32 %g(ptr %g)
  ret i32 %r
}
