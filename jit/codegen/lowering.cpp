#include "jit/codegen/lowering.h"

#include <algorithm>

#include "jit/codegen/assembler.h"

namespace shunt::jit {
namespace {

bool canStayConstant(const Node& user, size_t input) {
  const Node& constant = *user.inputs[input];
  const bool isImmediate = !isFloating(constant.kind) && Assembler::fitsImmediate(constant.immediate);
  switch (user.opcode) {
    case Opcode::Copy:
    case Opcode::KeepAlive:
    case Opcode::RuntimeCall:
    case Opcode::Return:
      return true;
    // A zero base or index stands for none.
    case Opcode::Load:
    case Opcode::AddressOf:
    case Opcode::CompareAndExchange:
    case Opcode::Exchange:
    case Opcode::FetchAndAdd:
      return input < 2 && constant.immediate == 0;
    case Opcode::Store:
      return input < 2 ? constant.immediate == 0 : isImmediate;
    case Opcode::Check:
      return isImmediate && (input == 1 || !user.inputs[1]->isConstant());
    case Opcode::Branch:
      return input == 1 && isImmediate;
    default:
      return user.has(kCall) ||
             (user.has(kPure) && input == 1 && isImmediate && Assembler::takesImmediate(user.opcode));
  }
}

bool callsJava(const Block* block) {
  return std::ranges::any_of(block->nodes, [](const Node* node) { return node->has(kCall) && node->has(kSafepoint); });
}

}  // namespace

void lower(Graph& graph) {
  if (std::ranges::none_of(graph.blocks, callsJava)) {
    std::erase_if(graph.entry->nodes, [](const Node* node) {
      return node->opcode == Opcode::Poll && node->function == RuntimeFunction::CheckStack;
    });
  }
  std::vector<Node*> nodes;
  for (Block* block : graph.blocks) {
    nodes.assign(block->nodes.begin(), block->nodes.end());
    block->nodes.clear();
    for (Node* node : nodes) {
      for (size_t i = 0; i < node->inputs.size(); i++) {
        Node*& input = node->inputs[i];
        if (input->isConstant() && !canStayConstant(*node, i)) {
          input = graph.newNode(Opcode::Copy, input->kind, std::span(&input, 1));
          Graph::append(*block, *input);
        }
      }
      block->nodes.push_back(node);
    }
  }
}

}  // namespace shunt::jit
