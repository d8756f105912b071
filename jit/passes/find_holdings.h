#pragma once

#include "jit/ir/graph.h"

namespace shunt::jit {

// Notes in the graph's holdings all the metadata that its nodes name.
void findHoldings(Graph& graph);

}  // namespace shunt::jit
