; Scalars go to lanes of a register whose inactive lanes are saved too.
; compile: -mcpu=gfx1100
; check: s_or_saveexec_b32 vcc_lo, -1
; check: scratch_store_b32 off, v0, s32
; check: s_mov_b32 exec_lo, vcc_lo
; check: scratch_store_b32 off, v40, s32 offset:4
; check: v_writelane_b32 v0, s48, 0
; check: v_readlane_b32 s48, v0, 0
; check: scratch_load_b32 v40, off, s32 offset:4
; check: s_setpc_b64 s[30:31]
; check-not: s40
; check-not: v48
define void @f() {
  call void asm sideeffect "; nothing", "~{v40},~{v48},~{s40},~{s48}"()
  ret void
}
