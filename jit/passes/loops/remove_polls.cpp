#include "jit/passes/loops/counted_loop.h"
#include "jit/passes/passes.h"

namespace shunt::jit {
namespace {

// An innermost loop this short is over before a thread that waits for a safepoint would notice.
constexpr int64_t kMaxIterationsWithoutPoll = 1024;

bool isShort(Graph& graph, const Loop& loop) {
  Induction induction(graph, loop);
  const std::optional<CountedExit> exit = findCountedExit(loop, induction);
  if (!exit || !exit->alwaysEnds() || !exit->limit->isConstant()) {
    return false;
  }
  const Node& start = *Iteration(graph, loop).valueOf(exit->counter);
  return start.isConstant() &&
         (exit->limit->immediate - start.immediate) / exit->stride->immediate <= kMaxIterationsWithoutPoll;
}

}  // namespace

// A call does not stand in for a poll, since a leaf method has none.
void removePolls(Graph& graph) {
  for (const Loop& loop : findLoops(graph)) {
    if (loop.isInnermost && isShort(graph, loop)) {
      loop.removePoll();
    }
  }
}

}  // namespace shunt::jit
