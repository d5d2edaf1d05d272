; A variable comes after those whose addresses it holds.
; compile: -mcpu=sm_80
; check: .visible .global .align 2 .u8 pair[4] = {1, 0, 255, 255};
; check: .visible .const .align 8 .u64 pointer[1] = {generic(pair)+2};
; check: .shared .align 4 .u8 tile[32];
; check: .extern .shared .align 16 .u8 dynamic[];
@pointer = addrspace(4) constant ptr getelementptr (i16, ptr addrspacecast (ptr addrspace(1) @pair to ptr), i64 1)
@pair = addrspace(1) global [2 x i16] [i16 1, i16 -1]
@tile = internal addrspace(3) global [8 x float] undef
@dynamic = external addrspace(3) global [0 x i8], align 16

define void @f() {
  store i8 1, ptr addrspace(3) @dynamic
  store float 1.0, ptr addrspace(3) @tile
  ret void
}
