; compile: -mcpu=sm_90
; A sequentially consistent loop has one fence, before it.
; count: 1 fence.sc.sys
; check: fence.sc.sys
; check: ld.b32
; check: atom.acq_rel.sys.cas.b32
; check: bra
target triple = "nvptx64-nvidia-cuda"

define i32 @f(ptr %p, i32 %x) {
  %old = atomicrmw nand ptr %p, i32 %x seq_cst
  ret i32 %old
}
