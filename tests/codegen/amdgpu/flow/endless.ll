; Lanes that never return run before the wave ends.
; compile: -mcpu=gfx1100
; check: global_store_b32
; check: s_trap
; check: s_endpgm
; count: 1 s_endpgm
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  switch i32 %id, label %end [i32 0, label %spin  i32 1, label %fail]
spin:
  store volatile i32 1, ptr addrspace(1) %p
  br label %spin
fail:
  call void @llvm.trap()
  unreachable
end:
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.trap()
