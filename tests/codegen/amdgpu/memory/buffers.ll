; gfx12 has no constant for the scalar offset, and waits before a store of system scope.
; compile: -mcpu=gfx1201
; check: buffer_load_i8
; check: null offen offset:12
; check: s_wait_storecnt
; check: scope:SCOPE_SYS
; compile: -mcpu=gfx942
; check: buffer_load_sbyte
; check: 0 offen offset:12
target triple = "amdgcn-amd-amdhsa"
define void @f(ptr addrspace(8) inreg %buffer, i32 %at) {
  %further = add i32 %at, 12
  %x = call i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8) %buffer, i32 %further, i32 0, i32 0)
  %y = sext i8 %x to i32
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %y, ptr addrspace(8) %buffer, i32 %at, i32 0, i32 24)
  ret void
}
declare i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8), i32, i32, i32)
declare void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32, ptr addrspace(8), i32, i32, i32)
