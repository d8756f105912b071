#include "jit/passes/find_holdings.h"

// Any immediate may be an address. Taking a plain number for one costs a recompilation at worst, and in return no
// builder of nodes can forget to declare what it has used.
namespace shunt::jit {

void findHoldings(Graph& graph) {
  std::vector<bool> isSeen(graph.nodeCount());
  std::vector<const Node*> pending;
  const auto add = [&](const List<Node*>& nodes) {
    for (const Node* node : nodes) {
      if (!isSeen[node->id]) {
        isSeen[node->id] = true;
        pending.push_back(node);
      }
    }
  };
  for (const Block* block : graph.blocks) {
    add(block->phis);
    add(block->nodes);
  }
  while (!pending.empty()) {
    const Node& node = *pending.back();
    pending.pop_back();
    add(node.inputs);
    graph.holdings.relyOn(static_cast<uintptr_t>(node.immediate));
    graph.holdings.relyOn(node.klass);
    for (const FrameState* state = node.state; state != nullptr; state = state->caller) {
      graph.holdings.relyOn(state->code);
    }
  }
}

}  // namespace shunt::jit
