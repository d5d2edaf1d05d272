; Equal convergent operations with different lanes are neither merged nor moved.
; compile: -mcpu=gfx1100
; check: v_readfirstlane_b32
; check: s_and_saveexec_b32
; check: v_readfirstlane_b32
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %id)
  %c = icmp ugt i32 %id, %n
  br i1 %c, label %then, label %end
then:
  %second = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %id)
  %difference = sub i32 %second, %first
  store i32 %difference, ptr addrspace(1) %p
  br label %end
end:
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.readfirstlane.i32(i32)
