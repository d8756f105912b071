#pragma once

#include "jit/ir/graph.h"

namespace shunt::jit {

// Fits the graph to the machine. Afterwards an input is a constant only where the code generator can use it as one;
// elsewhere a Copy brings it into a register. A method that calls no other loses its stack check.
// Virtual nodes leave their blocks, and a guard gets the values of its snapshot as inputs, in front of that snapshot.
void lower(Graph& graph);

// Of a lowered node's first inputs. The others are only observed: they must be alive, but may be anywhere.
size_t registerInputCount(const Node& node);

}  // namespace shunt::jit
