; A uniform load is scalar only if nothing can have written its place, and it is aligned and not volatile.
; compile: -mcpu=gfx1100
; check: before_a_store:
; check: s_load_b32
; check: after_a_store:
; check: global_load_b32
; check: another_object:
; check: s_load_b32
; check: round_a_loop:
; check: global_load_b32
; check: after_an_acquire:
; check: ds_load_b32
; check: global_load_b32
; check: misaligned:
; check: global_load_b32
; check: is_volatile:
; check: global_load_b32
; count: 2 s_load_b32 s
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @before_a_store(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @after_a_store(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(1) %q
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @another_object(ptr addrspace(1) noalias %p, ptr addrspace(1) noalias %q) {
  store volatile i32 1, ptr addrspace(1) %q
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @round_a_loop(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  br label %loop
loop:
  %x = load i32, ptr addrspace(1) %p
  %y = add i32 %x, 1
  store i32 %y, ptr addrspace(1) %q
  %again = icmp slt i32 %x, 9
  br i1 %again, label %loop, label %end
end:
  ret void
}
define amdgpu_kernel void @after_an_acquire(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %flag = load atomic i32, ptr addrspace(3) null syncscope("workgroup") monotonic, align 4
  fence syncscope("workgroup") acquire
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @misaligned(ptr addrspace(4) %p, ptr addrspace(1) %q) {
  %x = load i32, ptr addrspace(4) %p, align 2
  store i32 %x, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @is_volatile(ptr addrspace(4) %p, ptr addrspace(1) %q) {
  %x = load volatile i32, ptr addrspace(4) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}
