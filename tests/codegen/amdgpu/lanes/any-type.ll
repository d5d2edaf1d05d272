; A value of any type moves one word at a time.
; compile: -mcpu=gfx1100
; count: 3 v_readlane_b32
; count: 2 v_mov_b32_dpp
target triple = "amdgcn-amd-amdhsa"
define <5 x half> @read(<5 x half> %x) {
  %y = call <5 x half> @llvm.amdgcn.readlane.v5f16(<5 x half> %x, i32 3)
  ret <5 x half> %y
}
define double @shift(double %old, double %x) {
  %y = call double @llvm.amdgcn.update.dpp.f64(double %old, double %x, i32 273, i32 15, i32 15, i1 false)
  ret double %y
}
declare <5 x half> @llvm.amdgcn.readlane.v5f16(<5 x half>, i32)
declare double @llvm.amdgcn.update.dpp.f64(double, double, i32, i32, i32, i1)
