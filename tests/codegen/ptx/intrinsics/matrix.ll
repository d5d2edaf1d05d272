; compile: -mcpu=sm_80
; check: ldmatrix.sync.aligned.m8n8.x2.shared.b16
; check: mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32
; compile: -mcpu=sm_75
; error: sm_80
define { float, float, float, float } @f(ptr addrspace(3) %p, i32 %b, float %c) {
  %a = call { i32, i32 } @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x2.b16.p3(ptr addrspace(3) %p)
  %a0 = extractvalue { i32, i32 } %a, 0
  %a1 = extractvalue { i32, i32 } %a, 1
  %d = call { float, float, float, float } @llvm.nvvm.mma.m16n8k8.row.col.bf16(i32 %a0, i32 %a1, i32 %b,
                                                                               float %c, float %c, float %c, float %c)
  ret { float, float, float, float } %d
}
