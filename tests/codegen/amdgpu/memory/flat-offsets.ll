; The register decides the space, so an offset folds only where that stays inside the object.
; compile: -mcpu=gfx1100
; check: offset:16
; check-not: offset:32
target triple = "amdgcn-amd-amdhsa"
define void @f(ptr %p, ptr %q, i32 %x) {
  %a = getelementptr inbounds i8, ptr %p, i64 16
  %b = getelementptr i8, ptr %q, i64 32
  store i32 %x, ptr %a
  store i32 %x, ptr %b
  ret void
}
