#pragma once

#include "jit/ir/graph.h"

namespace shunt::jit {

// Fits the graph to the machine. Afterwards an input is a constant only where the code generator can use it as one;
// elsewhere a Copy brings it into a register. A method that calls no other loses its stack check.
void lower(Graph& graph);

}  // namespace shunt::jit
