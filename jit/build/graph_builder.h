#pragma once

#include "jit/ir/graph.h"
#include "jit/task.h"

namespace shunt::jit {

// Builds the SSA graph, inlining as it goes. It loads and initialises nothing. Throws MalformedBytecode.
// Leaves the blocks sorted, and replacements to be applied.
void buildGraph(Graph& graph, const Task& task);

}  // namespace shunt::jit
