; compile: -mcpu=sm_80
; check: ld.global.nc.b32
; check: ld.b32
; check: ld.global.nc.s8
; check: ld.global.nc.v2.b32
@table = addrspace(1) constant [2 x i8] c"ab"

define i32 @marked(ptr addrspace(1) %p) {
  %a = load i32, ptr addrspace(1) %p, !invariant.load !0
  ret i32 %a
}

define i32 @generic(ptr %p) {
  %a = load i32, ptr %p, !invariant.load !0
  ret i32 %a
}

define i32 @constant(i64 %i) {
  %p = getelementptr i8, ptr addrspace(1) @table, i64 %i
  %a = load i8, ptr addrspace(1) %p
  %r = sext i8 %a to i32
  ret i32 %r
}

define <2 x float> @intrinsic(ptr addrspace(1) %p) {
  %a = call <2 x float> @llvm.nvvm.ldg.global.f.v2f32.p1(ptr addrspace(1) %p, i32 8)
  ret <2 x float> %a
}

!0 = !{}
