; Words that are known to be zero cost nothing, and a product of two words takes its addend.
; compile: -mcpu=gfx1100
; count: 1 v_xor_b32
; count: 1 v_mad_u64_u32
; check-not: v_mul_lo_u32
; check-not: v_add_co
target triple = "amdgcn-amd-amdhsa"
define i64 @f(i32 %a, i64 %b, i64 %c) {
  %wide = zext i32 %a to i64
  %high = lshr i64 %b, 32
  %mixed = xor i64 %wide, %high
  %product = mul i64 %mixed, %wide
  %sum = add i64 %product, %c
  ret i64 %sum
}
