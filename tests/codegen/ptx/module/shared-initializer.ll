; compile: -mcpu=sm_80
; error: a variable in shared memory cannot have an initializer
@tile = addrspace(3) global i32 1
