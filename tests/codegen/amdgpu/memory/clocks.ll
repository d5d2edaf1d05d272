; Each generation has its own way to read the cycle counter.
; compile: -mcpu=gfx942
; check: s_memtime
; compile: -mcpu=gfx1100
; count: 1 s_getreg_b32
; compile: -mcpu=gfx1201
; count: 3 s_getreg_b32
target triple = "amdgcn-amd-amdhsa"
define i64 @f() {
  %now = call i64 @llvm.readcyclecounter()
  ret i64 %now
}
declare i64 @llvm.readcyclecounter()
