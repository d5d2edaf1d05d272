; The arguments that are used come by one load.
; compile: -mcpu=gfx1100
; count: 1 s_load_
; check: s_load_b256
; check: .name: !str "out"
; check: .offset: 10
; check: .name: !str "in place \u0022\u00e9"
; check: .offset: 32
; check: .kernarg_segment_align: 32
; check: .kernarg_segment_size: 40
define amdgpu_kernel void @k(ptr addrspace(1) %out, i8 %a, i16 %b, float %c, i64 %d,
                             ptr addrspace(4) byref({ i32, i8 }) align 32 %"in place \22é") {
  store volatile i8 %a, ptr addrspace(1) %out
  store volatile i16 %b, ptr addrspace(1) %out
  store volatile float %c, ptr addrspace(1) %out
  store volatile i64 %d, ptr addrspace(1) %out
  ret void
}
