#include "jit/passes/passes.h"
#include "jit/profile/stress_countdown.h"
#include "runtime/linker/executors.h"

namespace shunt::jit {
namespace {

void appendStressGuard(Graph& graph, Block& block, const Node& guard) {
  const auto append = [&](Opcode opcode, Kind kind, std::initializer_list<Node*> inputs) -> Node& {
    Node& node = *graph.newNode(opcode, kind, inputs);
    Graph::append(block, node);
    return node;
  };
  const auto atCountdown = [](Node& access) {
    access.type = BasicType::Int;
    access.immediate = lowAddressOf(&stressCountdown().remaining);
    return &access;
  };
  Node* zero = graph.constant(Kind::Int, 0);
  Node* before = atCountdown(append(Opcode::Load, Kind::Int, {zero, zero}));
  Node* after = &append(Opcode::Subtract, Kind::Int, {before, graph.constant(Kind::Int, 1)});
  atCountdown(append(Opcode::Store, Kind::Void, {zero, zero, after}));
  Node& stress = append(Opcode::Guard, Kind::Void, {after, zero, guard.inputs.back()});
  stress.relation = Relation::Greater;
  stress.reason = DeoptReason::Stress;
  stress.state = guard.state;
  stress.checkpoint = guard.checkpoint;
}

}  // namespace

void stressDeopt(Graph& graph) {
  if (!executors.isBooted) {
    return;
  }
  for (Block* block : graph.blocks) {
    const std::vector<Node*> nodes(block->nodes.begin(), block->nodes.end());
    block->nodes.clear();
    for (Node* node : nodes) {
      if (node->has(kDeoptimizes) && !node->has(kControl)) {
        appendStressGuard(graph, *block, *node);
      }
      block->nodes.push_back(node);
    }
  }
}

}  // namespace shunt::jit
