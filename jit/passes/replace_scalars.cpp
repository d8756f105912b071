#include <algorithm>

#include "jit/passes/escape/escape_walk.h"
#include "jit/passes/passes.h"

namespace shunt::jit {
namespace {

// Each failed walk has learnt something, but loops in loops can teach one thing at a time.
constexpr uint32_t kMaxWalks = 6;

}  // namespace

void replaceScalars(Graph& graph) {
  if (!graph.hasNode(&Node::isAllocation)) {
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
