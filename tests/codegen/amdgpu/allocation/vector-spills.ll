; Values stay spilled over a branch on which lanes disagree. Adjacent ones share an access.
; compile: -mcpu=gfx1100 --max-registers=12
; check: scratch_store_b128
; check: s_and_saveexec_b32
; check: scratch_load_b128
; compile: -mcpu=gfx1100
; check-not: scratch_
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <4 x i32>, ptr addrspace(1) %p, i32 %id
  %a = load volatile <4 x i32>, ptr addrspace(1) %at
  %b = load volatile <4 x i32>, ptr addrspace(1) %at
  %c = load volatile <4 x i32>, ptr addrspace(1) %at
  %d = load volatile <4 x i32>, ptr addrspace(1) %at
  %few = icmp ult i32 %id, 5
  br i1 %few, label %then, label %join
then:
  store volatile <4 x i32> %d, ptr addrspace(1) %at
  br label %join
join:
  store volatile <4 x i32> %c, ptr addrspace(1) %at
  store volatile <4 x i32> %b, ptr addrspace(1) %at
  store volatile <4 x i32> %a, ptr addrspace(1) %at
  ret void
}
