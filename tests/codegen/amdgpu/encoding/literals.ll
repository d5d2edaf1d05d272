; An instruction takes one literal, and the long encodings of gfx9 take none.
; compile: -mcpu=gfx1100
; check: s_mov_b32 s0, 0x40a00000
; check: v_fma_f32 v0, v0, 0x40400000, s0
; check: v_mul_lo_u32 v0, v0, 0x12d687
; check: v_mul_f64 v[0:1], v[0:1], 0x40590000
; check: 0x9999999a
; check: 0x3fb99999
; check: v_mul_f64 v[0:1], v[0:1], 4.0
; check: v_mul_f16_e32 v0, 0.5, v0
; check: v_add_f16_e32 v0, 0xc500, v0
; compile: -mcpu=gfx942
; check: s_mov_b32 s0, 0x12d687
; check: v_mul_lo_u32 v0, v0, s0
; check: v_mul_f64 v[0:1], v[0:1], s[0:1]

target triple = "amdgcn-amd-amdhsa"

define float @two_literals(float %x) {
  %y = call float @llvm.fma.f32(float %x, float 3.0, float 5.0)
  ret float %y
}

define i32 @long_encoding(i32 %x) {
  %y = mul i32 %x, 1234567
  ret i32 %y
}

define double @doubles(double %x) {
  %y = fmul double %x, 100.0
  %z = fadd double %y, 0.1
  %w = fmul double %z, 4.0
  ret double %w
}

define half @halves(half %x) {
  %y = fmul half %x, 0xH3800
  %z = fadd half %y, 0xHC500
  ret half %z
}
