; A local name that is no identifier is replaced.
; compile: -mcpu=sm_80
; check: _a_b_
; check-not: a.b
@"a.b;" = internal addrspace(1) global i32 1

define void @f() {
  store i32 2, ptr addrspace(1) @"a.b;"
  ret void
}
