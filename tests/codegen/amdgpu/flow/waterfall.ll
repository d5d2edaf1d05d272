; Lanes with different descriptors take turns.
; compile: -mcpu=gfx1100
; count: 4 v_readfirstlane_b32
; count: 2 v_cmp_eq_u64
; check: s_and_saveexec_b32
; check: buffer_load_b32
; check: s_cbranch_execnz
; check: s_mov_b32 exec_lo
target triple = "amdgcn-amd-amdhsa"
define i32 @f(ptr addrspace(8) %buffer) {
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  ret i32 %x
}
declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32)
