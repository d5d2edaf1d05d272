; compile: -mcpu=gfx1100
; error: an alias must lead to a function, or into a variable in global memory
@shared = addrspace(3) global i32 undef
@other = alias i32, ptr addrspace(3) @shared
