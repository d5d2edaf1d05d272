// NVIDIA's PTX. It has any number of registers, and ptxas allocates and schedules after us.

include "core/core.td"

include "nvptx/processors.td"
include "nvptx/registers.td"
include "nvptx/modifiers.td"
include "nvptx/spaces.td"
include "nvptx/direct.td"
include "nvptx/moves.td"
include "nvptx/control.td"
include "nvptx/integer.td"
include "nvptx/bit-fields.td"
include "nvptx/float.td"
include "nvptx/approximate.td"
include "nvptx/convert.td"
include "nvptx/float-variants.td"
include "nvptx/compare.td"
include "nvptx/memory.td"
include "nvptx/atomics.td"
include "nvptx/special-registers.td"
include "nvptx/warp.td"
include "nvptx/matrix.td"
include "nvptx/wmma.td"
include "nvptx/async-copy.td"
include "nvptx/mbarrier.td"
include "nvptx/clusters.td"
include "nvptx/caches.td"
include "nvptx/older-names.td"
include "nvptx/conventions.td"
include "nvptx/refusals.td"

def NVPTX : Target<"nvptx"> {
  let Architectures = ["nvptx64"];
  let DataLayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";
  let DefaultProcessor = sm_75;
  let Jump = BRA;
  let GenericSpace = Generic;
  let GlobalSpace = Global;
  let StackSpace = Local;
  let ParameterSpace = Param;
  let FencedOrderings = [SeqCst];
}
