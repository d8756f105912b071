#include "jit/codegen/lowering.h"

#include <algorithm>

#include "jit/codegen/assembler.h"
#include "runtime/support/options.h"

namespace shunt::jit {
namespace {

bool canStayConstant(const Node& user, size_t input) {
  const Node& constant = *user.inputs[input];
  const bool isImmediate = !isFloating(constant.kind) && Assembler::fitsImmediate(constant.immediate);
  switch (hasMemoryOperand(user) ? Opcode::Store : user.opcode) {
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
    case Opcode::AddToMemory:
      return input < 2 ? constant.immediate == 0 : isImmediate;
    case Opcode::Check:
    case Opcode::Guard:
      return isImmediate && (input == 1 || !user.inputs[1]->isConstant());
    case Opcode::Branch:
    case Opcode::Select:
      return input == 1 && isImmediate;
    default:
      return user.has(kCall) ||
             (user.has(kPure) && input == 1 && isImmediate && Assembler::takesImmediate(user.opcode));
  }
}

bool callsJava(const Block* block) {
  return std::ranges::any_of(block->nodes, [](const Node* node) { return node->has(kCall) && node->has(kSafepoint); });
}

// Each once. An exit needs no location for a constant or a known object.
void listObservedValues(const Node& snapshot, Node& guard, std::vector<const Node*>& listedFor) {
  for (Node* value : snapshot.inputs) {
    if (value->isConstant() || value->opcode == Opcode::KnownObject || listedFor[value->id] == &guard) {
      continue;
    }
    listedFor[value->id] = &guard;
    if (value->has(kVirtual)) {
      listObservedValues(*value, guard, listedFor);
    } else {
      guard.inputs.insert(guard.inputs.end() - 1, value);
    }
  }
}

}  // namespace

size_t registerInputCount(const Node& node) {
  switch (node.opcode) {
    case Opcode::Guard:
      return hasMemoryOperand(node) ? 3 : 2;
    case Opcode::GuardType:
    case Opcode::GuardHierarchy:
      return 1;
    default:
      return node.has(kDeoptimizes) ? 0 : node.inputs.size();
  }
}

void lower(Graph& graph) {
  // Under stress a leaf may deoptimize time and again, and each time go on to make calls.
  if (std::ranges::none_of(graph.blocks, callsJava) && !options.stressDeopt) {
    std::erase_if(graph.entry->nodes, [](const Node* node) {
      return node->opcode == Opcode::Poll && node->function == RuntimeFunction::CheckStack;
    });
  }
  if (options.fuseOperations) {
    fuseOperations(graph);
  }
  std::vector<Node*> nodes;
  std::vector<const Node*> listedFor(graph.nodeCount());
  for (Block* block : graph.blocks) {
    nodes.assign(block->nodes.begin(), block->nodes.end());
    block->nodes.clear();
    std::erase_if(nodes, [](const Node* node) { return node->has(kVirtual); });
    for (Node* node : nodes) {
      for (size_t i = 0; i < node->inputs.size(); i++) {
        Node*& input = node->inputs[i];
        if (input->isConstant() && !canStayConstant(*node, i)) {
          input = graph.newNode(Opcode::Copy, input->kind, std::span(&input, 1));
          Graph::append(*block, *input);
        }
      }
      if (node->has(kDeoptimizes)) {
        listObservedValues(*node->inputs.back(), *node, listedFor);
      }
      block->nodes.push_back(node);
    }
  }
}

}  // namespace shunt::jit
