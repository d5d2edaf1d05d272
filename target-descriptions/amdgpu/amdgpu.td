// AMD's GCN, CDNA and RDNA processors. Nothing follows us: we assign registers, wait, and encode.

include "core/core.td"

include "amdgpu/processors.td"
include "amdgpu/registers.td"
include "amdgpu/traits.td"
include "amdgpu/memory/spaces.td"
include "amdgpu/nodes.td"
include "amdgpu/memory/nodes.td"

include "amdgpu/operands.td"
include "amdgpu/codings.td"
include "amdgpu/formats.td"
include "amdgpu/moves.td"
include "amdgpu/control.td"
include "amdgpu/alu/alu.td"
include "amdgpu/exec.td"
include "amdgpu/memory/casts.td"
include "amdgpu/memory/addresses.td"
include "amdgpu/memory/formats.td"
include "amdgpu/memory/accesses.td"
include "amdgpu/memory/buffers.td"
include "amdgpu/memory/atomics.td"
include "amdgpu/memory/barriers.td"
include "amdgpu/memory/model.td"
include "amdgpu/lanes.td"
include "amdgpu/matrix.td"
include "amdgpu/clocks.td"
include "amdgpu/allocation.td"
include "amdgpu/occupancy.td"
include "amdgpu/pairs.td"
include "amdgpu/waits.td"
include "amdgpu/hazards.td"
include "amdgpu/delays.td"
include "amdgpu/files.td"
include "amdgpu/conventions.td"
include "amdgpu/kernels.td"
include "amdgpu/calls.td"
include "amdgpu/refusals.td"

def AMDGPU : Target<"amdgpu"> {
  let Architectures = ["amdgcn"];
  let DataLayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32"
                   "-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256"
                   "-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";
  let DefaultProcessor = gfx1100;
  let Jump = S_BRANCH;
  let GenericSpace = Flat;
  let GlobalSpace = Global;
  let StackSpace = Scratch;
  let ParameterSpace = Constant;
  let UnsetBitsAreZero = true;
}
