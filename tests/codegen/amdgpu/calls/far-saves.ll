; The saved registers lie beyond the reach of an offset.
; compile: -mcpu=gfx1100
; check: s_add_u32 s32, s32, 0x2000
; check: scratch_store_b32 off, v40, s32
; check: s_add_u32 s32, s32, 0xffffe000
define void @f() {
  %p = alloca [8192 x i8], addrspace(5)
  call void asm sideeffect "", "v,~{v40}"(ptr addrspace(5) %p)
  ret void
}
