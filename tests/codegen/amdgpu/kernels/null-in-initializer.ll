; The null pointer of LDS and of scratch is -1.
; compile: -mcpu=gfx1100
; check: shared:
; check: .byte 255,255,255,255
; check: flat:
; check: .zero 8
@shared = addrspace(1) global ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
@flat = addrspace(1) global ptr addrspacecast (ptr addrspace(5) inttoptr (i32 -1 to ptr addrspace(5)) to ptr)
