; compile: -mcpu=gfx1100
; check: other@rel32@lo
; check: .set other, f+0
; check: .set second, pair+4
; check: .set again, pair+4
@pair = addrspace(1) global [2 x i32] [i32 1, i32 2]
@other = hidden alias void (), ptr @f
@second = alias i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @pair, i64 4)
@again = alias i32, ptr addrspace(1) @second
define void @f() {
  ret void
}
define amdgpu_kernel void @k() {
  call void @other()
  ret void
}
