; compile: -mcpu=gfx942
; error: gfx942 has no instruction for `amd_fdot2_f16`
target triple = "amdgcn-amd-amdhsa"
define half @f(<2 x half> %a, <2 x half> %b, half %c) {
  %sum = call half @llvm.amdgcn.fdot2.f16.f16(<2 x half> %a, <2 x half> %b, half %c)
  ret half %sum
}
declare half @llvm.amdgcn.fdot2.f16.f16(<2 x half>, <2 x half>, half)
