// Everything that a target's root file needs: the class library, the generic nodes, and the rules that hold on every
// target.

#ifndef CORE_TD
#define CORE_TD

include "core/generic.td"
include "core/processors.td"
include "core/data.td"
include "core/registers.td"
include "core/banks.td"
include "core/instructions.td"
include "core/sequences.td"
include "core/encodings.td"
include "core/masks.td"
include "core/allocation.td"
include "core/waits.td"
include "core/hazards.td"
include "core/delays.td"
include "core/rules.td"
include "core/legalization.td"
include "core/memory.td"
include "core/memory-model.td"
include "core/conventions.td"
include "core/target.td"
include "core/coverage.td"

include "core/expansions.td"
include "core/combines.td"

#endif
