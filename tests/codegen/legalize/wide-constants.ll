; The carry and the shift both cross a limb, and all of it folds.
; compile: -mcpu=sm_90
; check: st.global.b64
; check: 16;
define void @f(ptr addrspace(1) %p) {
  %sum = add i72 18446744073709551615, 1
  %high = lshr i72 %sum, 60
  %low = trunc i72 %high to i64
  store i64 %low, ptr addrspace(1) %p, align 8
  ret void
}
