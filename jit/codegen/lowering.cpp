#include "jit/codegen/lowering.h"

#include <algorithm>

#include "jit/codegen/assembler.h"
#include "runtime/support/options.h"

namespace shunt::jit {
namespace {

// Its size in bytes suits every CPU's immediates.
constexpr int64_t kLongestConstantArray = 256;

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
    case Opcode::NewArray:
      return constant.immediate >= 0 && constant.immediate <= kLongestConstantArray;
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

// Brings constants into registers. A floating-point one is a load, so an inner loop that makes no calls gets its first
// few beforehand.
class ConstantLoader {
 public:
  explicit ConstantLoader(Graph& graph) : graph_(graph) {}

  void enter(Block& block) {
    block_ = &block;
    const bool isInSameLoop = preheader_ != nullptr && preheader_->successors[0] == block.loop;
    if (!isInSameLoop) {
      preheader_ = block.isLoopHeader() ? findPreheader(block) : nullptr;
      hoisted_.clear();
    }
  }

  Node* load(Node* constant) {
    if (preheader_ == nullptr || !isFloating(constant->kind) || constant->immediate == 0) {
      return loadInto(*block_, block_->nodes.end(), constant);
    }
    const auto found = std::ranges::find(hoisted_, constant, [](const Node* copy) { return copy->inputs[0]; });
    if (found != hoisted_.end()) {
      return *found;
    }
    return hoisted_.size() == kMaxHoisted
               ? loadInto(*block_, block_->nodes.end(), constant)
               : hoisted_.emplace_back(loadInto(*preheader_, preheader_->nodes.end() - 1, constant));
  }

 private:
  static constexpr size_t kMaxHoisted = 6;

  // Null unless the loop is innermost, makes no calls, and is entered by a single Goto.
  Block* findPreheader(const Block& header) const {
    const auto isPlain = [&](const Block* block) {
      return block->loop == &header &&
             std::ranges::none_of(block->nodes, [](const Node* node) { return node->has(kCall); });
    };
    const std::span loop = std::span(graph_.blocks).subspan(header.index, header.loopEnd->index + 1 - header.index);
    Block* before = header.dominator;
    const bool leadsIn = before->last().opcode == Opcode::Goto && before->successors[0] == &header;
    return leadsIn && before->index < header.index && std::ranges::all_of(loop, isPlain) ? before : nullptr;
  }

  Node* loadInto(Block& block, List<Node*>::iterator position, Node* constant) {
    Node* copy = graph_.newNode(Opcode::Copy, constant->kind, std::span(&constant, 1));
    copy->block = &block;
    block.nodes.insert(position, copy);
    return copy;
  }

  Graph& graph_;
  Block* block_ = nullptr;
  Block* preheader_ = nullptr;  // of the block's loop, if constants are hoisted from that
  std::vector<Node*> hoisted_;
};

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

// Reading a known object's cell again is cheaper than saving it across a call, so each use behind one gets a new read,
// unless the old one stands in front of the use's loop. What only snapshots use is not read at all.
void rereadKnownObjects(Graph& graph) {
  struct Read {
    Node* node = nullptr;
    uint32_t callsBefore = 0;
  };
  std::vector<Read> newest(graph.nodeCount());
  std::vector<bool> isUsed(graph.nodeCount());
  uint32_t calls = 0;
  for (Block* block : graph.blocks) {
    for (const Node* phi : block->phis) {
      std::ranges::for_each(phi->inputs, [&](const Node* input) { isUsed[input->id] = true; });
    }
    for (size_t position = 0; position < block->nodes.size(); position++) {
      Node& node = *block->nodes[position];
      newest[node.id] = {.node = &node, .callsBefore = calls};
      for (Node*& input : node.inputs) {
        if (input->opcode != Opcode::KnownObject) {
          continue;
        }
        Read& read = newest[input->id];
        const bool isHoisted = input->block->loop != block->loop && block->loop != nullptr;
        const bool isAtHand = read.callsBefore == calls && (read.node == input || read.node->block == block);
        if (!isHoisted && !isAtHand) {
          read = {.node = &graph.copyOf(*input), .callsBefore = calls};
          read.node->block = block;
          block->nodes.insert(block->nodes.begin() + static_cast<ptrdiff_t>(position++), read.node);
        }
        isUsed[input->id] = isUsed[input->id] || isHoisted || read.node == input;
        input = isHoisted ? input : read.node;
      }
      calls += node.has(kCall) ? 1 : 0;
    }
  }
  const auto isUnused = [&](const Node* node) {
    return node->opcode == Opcode::KnownObject && node->id < isUsed.size() && !isUsed[node->id];
  };
  for (Block* block : graph.blocks) {
    std::erase_if(block->nodes, isUnused);
  }
}

}  // namespace

Register argumentRegister(const Node& call, size_t input) {
  if (call.opcode != Opcode::LeafCall) {
    return input < kArgumentRegisters.size() ? kArgumentRegisters[input] : Register();
  }
  const bool floats = isFloating(call.inputs[input]->kind);
  const size_t index = std::ranges::count_if(std::span(call.inputs).first(input),
                                             [&](const Node* earlier) { return isFloating(earlier->kind) == floats; });
  return floats ? nativeFloatingRegister(index) : kNativeArgumentRegisters.at(index);
}

size_t registerInputCount(const Node& node) {
  switch (node.opcode) {
    case Opcode::Guard:
      return hasMemoryOperand(node) ? 3 : 2;
    case Opcode::GuardType:
    case Opcode::GuardHierarchy:
      return 1;
    default:
      return node.hasSnapshot() ? 0 : node.inputs.size();
  }
}

void lower(Graph& graph) {
  // Under stress a leaf may deoptimize time and again, and each time go on to make calls.
  if (!graph.hasNode(&Node::isJavaCall) && !options.stressDeopt) {
    std::erase_if(graph.entry->nodes, [](const Node* node) {
      return node->opcode == Opcode::Poll && node->function == RuntimeFunction::CheckStack;
    });
  }
  if (options.fuseOperations) {
    fuseOperations(graph);
  }
  std::vector<Node*> nodes;
  std::vector<const Node*> listedFor(graph.nodeCount());
  ConstantLoader constants(graph);
  for (Block* block : graph.blocks) {
    constants.enter(*block);
    nodes.assign(block->nodes.begin(), block->nodes.end());
    block->nodes.clear();
    std::erase_if(nodes, [](const Node* node) { return node->has(kVirtual); });
    for (Node* node : nodes) {
      for (size_t i = 0; i < node->inputs.size(); i++) {
        Node*& input = node->inputs[i];
        if (input->isConstant() && !canStayConstant(*node, i)) {
          input = constants.load(input);
        }
      }
      if (node->hasSnapshot()) {
        listObservedValues(*node->inputs.back(), *node, listedFor);
      }
      block->nodes.push_back(node);
    }
  }
  rereadKnownObjects(graph);
}

}  // namespace shunt::jit
