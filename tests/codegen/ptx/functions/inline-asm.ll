; compile: -mcpu=sm_80
; check: mad.lo.s32 %r
; check: , 3, 7;
; check: @%p
; check: st.global.f32 [%rd
define void @f(i32 %x, i1 %c, ptr addrspace(1) %p) {
  %a = call i32 asm "mad.lo.s32 $0, $1, $2, 7;", "=r,r,n"(i32 %x, i32 3)
  %b = bitcast i32 %a to float
  call void asm sideeffect "@$0 st.global.f32 [$1], $2;", "b,l,f,~{memory}"(i1 %c, ptr addrspace(1) %p, float %b)
  ret void
}
