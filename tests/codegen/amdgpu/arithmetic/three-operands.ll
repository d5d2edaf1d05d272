; Two integer operations become one where the first has no other use.
; compile: -mcpu=gfx1100
; check: v_xor3_b32
; check: v_bfi_b32
; check: v_add3_u32
; check: v_alignbit_b32
; check: v_bfe_u32
; compile: -mcpu=gfx942
; check-not: v_xor3_b32
target triple = "amdgcn-amd-amdhsa"
define i32 @f(i32 %a, i32 %b, i32 %c) {
  %ab = xor i32 %a, %b
  %abc = xor i32 %ab, %c
  %bc = xor i32 %b, %c
  %masked = and i32 %bc, %abc
  %chosen = xor i32 %masked, %c
  %partial = add i32 %chosen, %a
  %sum = add i32 %partial, %b
  %rotated = call i32 @llvm.fshl.i32(i32 %sum, i32 %sum, i32 5)
  %shifted = lshr i32 %rotated, 3
  %field = and i32 %shifted, 127
  ret i32 %field
}
declare i32 @llvm.fshl.i32(i32, i32, i32)
