// The vocabulary that the engine itself is built with: types, enums and generic nodes.

#ifndef CORE_GENERIC_TD
#define CORE_GENERIC_TD

include "core/types.td"
include "core/enums.td"
include "core/builtins.td"
include "core/node-classes.td"
include "core/nodes-structure.td"
include "core/nodes-integer.td"
include "core/nodes-float.td"
include "core/nodes-memory.td"
include "core/library.td"

// The nodes after this one are a target's own.
def builtin_op_end : EngineNode;

#endif
