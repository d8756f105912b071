#include "jit/passes/find_holdings.h"

#include <utility>

// Any immediate may be an address. Taking a plain number for one costs a recompilation at worst, and in return no
// builder of nodes can forget to declare what it has used.
namespace shunt::jit {

void findHoldings(Graph& graph) {
  Holdings& holdings = graph.holdings;
  const FrameState* lastState = nullptr;
  const auto visit = [&](const Node* node) {
    holdings.relyOn(static_cast<uintptr_t>(node->immediate));
    holdings.relyOn(node->klass);
    for (const Node* input : node->inputs) {
      if (input->isConstant()) {
        holdings.relyOn(static_cast<uintptr_t>(input->immediate));
      }
    }
    if (node->state != nullptr && std::exchange(lastState, node->state) != node->state) {
      for (const FrameState* state = node->state; state != nullptr; state = state->caller) {
        holdings.relyOn(state->code);
      }
    }
  };
  for (const Block* block : graph.blocks) {
    std::ranges::for_each(block->phis, visit);
    std::ranges::for_each(block->nodes, visit);
  }
}

}  // namespace shunt::jit
