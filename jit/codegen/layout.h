#pragma once

#include "jit/ir/graph.h"

namespace shunt::jit {

// The order of the blocks in memory. Each loop whose header decides whether to go on has that header last, so that an
// iteration takes one branch.
std::vector<const Block*> layOutBlocks(const Graph& graph);

}  // namespace shunt::jit
