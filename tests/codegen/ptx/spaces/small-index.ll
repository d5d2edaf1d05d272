; An index into shared memory is small, so its constant term is an offset even if the sum may wrap. A global one is not.
; compile: -mcpu=sm_90
; check: st.shared.b32 [%rd3+128]
; count: 1 +128]
define void @f(ptr addrspace(3) %s, ptr addrspace(1) %g, i32 %i) {
  %j = add i32 %i, 32
  %k = sext i32 %j to i64
  %p = getelementptr inbounds i32, ptr addrspace(3) %s, i64 %k
  store i32 0, ptr addrspace(3) %p
  %q = getelementptr inbounds i32, ptr addrspace(1) %g, i64 %k
  store i32 0, ptr addrspace(1) %q
  ret void
}
