; Each takes the least size that holds it.
; compile: -mcpu=sm_80
; check: .visible .entry f(
; check: .param .u8 $param0
; check: .param .u8 $param1
; check: .param .u32 $param2
; check: .param .align 2 .b8 $param3[2]
; check: .param .f32 $param4
; check: .param .u64 .ptr.global .align 16 $param5
; check: .param .align 8 .b8 $param6[16]
define ptx_kernel void @f(i1 %a, i4 %b, i24 %c, <2 x i8> %d, float %e, ptr addrspace(1) align 16 %p,
                          ptr byval({ i32, i64 }) align 8 %s) {
  ret void
}
