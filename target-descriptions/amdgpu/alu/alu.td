// Arithmetic: its instructions, and the rules that bring every generic node to them.

include "amdgpu/alu/vocabulary.td"
include "amdgpu/alu/nodes.td"
include "amdgpu/alu/intrinsics.td"

include "amdgpu/alu/scalar.td"
include "amdgpu/alu/vector.td"
include "amdgpu/alu/bits.td"
include "amdgpu/alu/compare.td"
include "amdgpu/alu/halves.td"
include "amdgpu/alu/wide.td"
include "amdgpu/alu/float.td"
include "amdgpu/alu/packed.td"
include "amdgpu/alu/convert.td"
include "amdgpu/alu/division.td"
include "amdgpu/alu/math.td"
include "amdgpu/alu/dot.td"
include "amdgpu/alu/trap.td"
