; compile: -mcpu=gfx1100
; error: `@a` is thread-local
@a = thread_local addrspace(1) global i32 0
