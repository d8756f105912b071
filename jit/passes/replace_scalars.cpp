#include <algorithm>

#include "jit/passes/escape/escape_walk.h"
#include "jit/passes/passes.h"

namespace shunt::jit {
namespace {

// Each failed walk has learnt something, but loops in loops can teach one thing at a time.
constexpr uint32_t kMaxWalks = 6;

bool allocates(const Block* block) {
  return std::ranges::any_of(block->nodes, &Node::isAllocation);
}

}  // namespace

void replaceScalars(Graph& graph) {
  if (std::ranges::none_of(graph.blocks, allocates)) {
    return;
  }
  removeDeadCode(graph);
  LiveReferences liveness(graph);
  EscapeLessons lessons;
  for (uint32_t walks = 0; walks < kMaxWalks; walks++) {
    if (EscapeWalk(graph, liveness, lessons).run()) {
      graph.sortBlocks();
      simplifyFlow(graph);
      removeDeadCode(graph);
      return;
    }
  }
}

}  // namespace shunt::jit
