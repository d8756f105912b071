#include "jit/passes/passes.h"

namespace shunt::jit {

void removeAnchors(Graph& graph) {
  for (Block* block : graph.blocks) {
    std::erase_if(block->nodes, [](const Node* node) { return node->opcode == Opcode::LoopAnchor; });
  }
}

}  // namespace shunt::jit
