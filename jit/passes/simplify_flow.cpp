#include <algorithm>

#include "jit/passes/passes.h"

namespace shunt::jit {
namespace {

// Null if the phi merges different values.
Node* onlyValueOf(const Node& phi) {
  Node* only = nullptr;
  for (Node* input : phi.inputs) {
    Node* value = input->resolved();
    if (value == &phi || value == only) {
      continue;
    }
    if (only != nullptr) {
      return nullptr;
    }
    only = value;
  }
  return only;
}

void removeTrivialPhis(Graph& graph) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const Block* block : graph.blocks) {
      for (Node* phi : block->phis) {
        if (phi->replacement == nullptr) {
          phi->replacement = onlyValueOf(*phi);
          changed |= phi->replacement != nullptr;
        }
      }
    }
  }
  graph.applyReplacements();
}

bool canAbsorbSuccessor(const Block& block) {
  if (block.nodes.empty() || block.last().opcode != Opcode::Goto) {
    return false;
  }
  return block.successors[0]->predecessors.size() == 1;
}

void absorbSuccessor(Block& block) {
  Block& next = *block.successors[0];
  block.nodes.pop_back();
  for (Node* node : next.nodes) {
    Graph::append(block, *node);
  }
  block.isCold |= next.isCold;
  block.successors = next.successors;
  for (Block* successor : next.successors) {
    std::ranges::replace(successor->predecessors, &next, &block);
  }
  next.nodes.clear();
  next.successors.clear();
}

}  // namespace

void simplifyFlow(Graph& graph) {
  removeTrivialPhis(graph);
  for (Block* block : graph.blocks) {
    while (canAbsorbSuccessor(*block)) {
      absorbSuccessor(*block);
    }
  }
  // An absorbed block came right after its predecessor, so the others are still in order.
  std::erase_if(graph.blocks, [](const Block* block) { return block->nodes.empty(); });
  graph.numberBlocks();
}

}  // namespace shunt::jit
