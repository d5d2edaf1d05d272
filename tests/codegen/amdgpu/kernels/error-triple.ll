; compile: -mcpu=gfx1100
; error: the triple `amdgcn-mesa-mesa3d` is not supported
target triple = "amdgcn-mesa-mesa3d"
