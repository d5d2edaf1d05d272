; A shuffle of whole chunks unpacks nothing.
; compile: -mcpu=sm_90
; check: ld.global.v4.b32
; check: st.global.v2.b32
; check-not: shr.
; check-not: prmt
define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %v = load <16 x i8>, ptr addrspace(1) %p, align 16
  %s = shufflevector <16 x i8> %v, <16 x i8> poison, <8 x i32> <i32 12, i32 13, i32 14, i32 15, i32 0, i32 1, i32 poison, i32 3>
  store <8 x i8> %s, ptr addrspace(1) %q, align 8
  ret void
}
