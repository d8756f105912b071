#include <fmt/core.h>

#include <algorithm>

#include "jit/ir/graph.h"

namespace shunt::jit {
namespace {

bool hasRightSuccessorCount(const Block& block) {
  const size_t count = block.successors.size();
  switch (block.last().opcode) {
    case Opcode::Return:
    case Opcode::Unwind:
    case Opcode::Deoptimize:
    case Opcode::Unreachable:
      return count == 0;
    case Opcode::Goto:
      return count == 1;
    case Opcode::Switch:
      return count > 0;
    default:
      return count == 2;
  }
}

const char* findEdgeFault(const Block& block) {
  if (block.nodes.empty() || !block.last().has(kControl | kThrows) || !hasRightSuccessorCount(block)) {
    return "ends badly";
  }
  for (const Block* successor : block.successors) {
    if (std::ranges::count(successor->predecessors, &block) != 1) {
      return "is not its successor's predecessor exactly once";
    }
    const bool mayMerge = block.last().opcode == Opcode::Goto || successor == block.handler();
    if (!mayMerge && successor->predecessors.size() > 1) {
      return "branches to a merge";
    }
  }
  return nullptr;
}

class Verifier {
 public:
  explicit Verifier(const Graph& graph) : position_(graph.nodeCount(), kAbsent) {
    for (const Block* block : graph.blocks) {
      for (const Node* phi : block->phis) {
        position_[phi->id] = 0;
      }
      for (uint32_t i = 0; i < block->nodes.size(); i++) {
        position_[block->nodes[i]->id] = i + 1;
      }
    }
  }

  const char* findPhiFault(const Node& phi, const Block& block) const {
    if (phi.block != &block || phi.inputs.size() != block.predecessors.size()) {
      return "does not fit its block";
    }
    for (size_t i = 0; i < phi.inputs.size(); i++) {
      if (phi.inputs[i]->kind != phi.kind || !isAvailable(*phi.inputs[i], *block.predecessors[i], kAbsent)) {
        return "has an input that is of another kind or not available";
      }
    }
    return nullptr;
  }

  const char* findNodeFault(const Node& node, const Block& block) const {
    if (node.block != &block || (node.has(kControl) && &node != &block.last())) {
      return "is out of place";
    }
    if (node.has(kThrows | kSafepoint | kDeoptimizes) && node.state == nullptr) {
      return "has no frame state";
    }
    for (const Node* input : node.inputs) {
      if ((input->kind == Kind::Void && !input->has(kVirtual)) || !isAvailable(*input, block, position_[node.id])) {
        return "has an input that is not available";
      }
    }
    return nullptr;
  }

 private:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  bool isAvailable(const Node& value, const Block& block, uint32_t position) const {
    if (value.isConstant()) {
      return true;
    }
    if (position_[value.id] == kAbsent) {
      return false;
    }
    if (value.block == &block) {
      return position_[value.id] < position;
    }
    // What throws to a handler has a value only on its normal edge.
    const bool endsBlock = &value == &value.block->last();
    return (endsBlock ? value.block->successors[0] : value.block)->dominates(block);
  }

  std::vector<uint32_t> position_;
};

}  // namespace

std::string findFault(Graph& graph) {
  findDominators(graph);
  const Verifier verifier(graph);
  for (const Block* block : graph.blocks) {
    if (const char* fault = findEdgeFault(*block)) {
      return fmt::format("block {} {}", block->id, fault);
    }
    for (const Node* phi : block->phis) {
      if (const char* fault = verifier.findPhiFault(*phi, *block)) {
        return fmt::format("phi {} {}", phi->id, fault);
      }
    }
    for (const Node* node : block->nodes) {
      if (const char* fault = verifier.findNodeFault(*node, *block)) {
        return fmt::format("node {} {}", node->id, fault);
      }
    }
  }
  return {};
}

}  // namespace shunt::jit
