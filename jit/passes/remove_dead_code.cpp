#include "jit/passes/passes.h"

namespace shunt::jit {

void removeDeadCode(Graph& graph) {
  std::vector<bool> isNeeded(graph.nodeCount());
  std::vector<const Node*> pending;
  const auto need = [&](const Node* node) {
    if (!isNeeded[node->id]) {
      isNeeded[node->id] = true;
      pending.push_back(node);
    }
  };
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      if (!node->isRemovable()) {
        need(node);
      }
    }
  }
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    for (const Node* input : node->inputs) {
      need(input);
    }
  }
  const auto isDead = [&](const Node* node) { return !isNeeded[node->id]; };
  for (Block* block : graph.blocks) {
    std::erase_if(block->phis, isDead);
    std::erase_if(block->nodes, isDead);
  }
}

}  // namespace shunt::jit
