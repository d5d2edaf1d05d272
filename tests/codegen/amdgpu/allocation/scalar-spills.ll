; Scalars that outlive a call, and find no register that it keeps, wait in the lanes of a VGPR that it does keep.
; compile: -mcpu=gfx1100 --max-registers=24
; check: v_writelane_b32 v40
; check: s_swappc_b64
; check: v_readlane_b32
declare hidden void @callee()
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  call void @callee()
  store i32 %id, ptr addrspace(1) %p
  ret void
}
