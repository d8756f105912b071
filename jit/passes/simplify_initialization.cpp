#include <algorithm>

#include "jit/passes/passes.h"
#include "runtime/heap/heap.h"
#include "runtime/support/statistics.h"

namespace shunt::jit {
namespace {

// A bit for each four bytes of an object, modulo 64.
using Words = uint64_t;

Words wordsOf(const Node& store) {
  if (!store.inputs[1]->isConstant(0) || store.immediate % sizeOf(store.type) != 0) {
    return ~Words{0};
  }
  const Words words = sizeOf(store.type) > sizeof(int32_t) ? 0b11 : 0b1;
  return std::rotl(words, static_cast<int>(store.immediate) / int{sizeof(int32_t)});
}

// An object that nothing but its allocating node refers to.
struct FreshObject {
  const Node* allocation;
  bool isYoung;
  Words written;
};

bool isYoungFromBirth(const Node& allocation) {
  if (allocation.opcode == Opcode::New) {
    return allocation.klass->instanceSize <= kLargestYoungObject;
  }
  const Node& length = *allocation.inputs[0];
  return length.isConstant() && arraySize(sizeof(int64_t), length.immediate) <= kLargestYoungObject;
}

class FreshObjects {
 public:
  // Returns whether the node is still needed.
  bool visit(Node& node) {
    const bool isStore = node.opcode == Opcode::Store && node.order == MemoryOrder::Plain;
    const bool isNeeded = !isStore || visitStore(node);
    const bool onlyLooks = node.has(kVirtual | kDeoptimizes) || node.opcode == Opcode::Load ||
                           node.opcode == Opcode::CheckStore || node.opcode == Opcode::CheckCast;
    for (size_t i = isStore ? 1 : 0; i < node.inputs.size() && !onlyLooks; i++) {
      std::erase_if(objects_, [&](const FreshObject& object) { return object.allocation == node.inputs[i]; });
    }
    for (FreshObject& object : objects_) {
      object.isYoung &= !node.has(kSafepoint);
    }
    if (node.opcode == Opcode::New || node.opcode == Opcode::NewArray) {
      if (objects_.size() == kMaxObjects) {
        objects_.erase(objects_.begin());
      }
      objects_.push_back({.allocation = &node, .isYoung = isYoungFromBirth(node), .written = {}});
    }
    return isNeeded;
  }

 private:
  static constexpr size_t kMaxObjects = 8;

  bool visitStore(Node& store) {
    const auto object = std::ranges::find(objects_, store.inputs[0], &FreshObject::allocation);
    if (object == objects_.end()) {
      return true;
    }
    const Words words = wordsOf(store);
    if (store.inputs[2]->isConstant(0) && (object->written & words) == 0) {
      return false;
    }
    object->written |= words;
    store.isInitializing = object->isYoung;
    statistics.initializingStores.add(object->isYoung && store.type == BasicType::Reference ? 1 : 0);
    return true;
  }

  std::vector<FreshObject> objects_;
};

}  // namespace

void simplifyInitialization(Graph& graph) {
  std::vector<FreshObjects> freshAfter(graph.blockCount());
  for (Block* block : graph.blocks) {
    FreshObjects& fresh = freshAfter[block->id];
    // Making an exception is a safepoint.
    if (block->predecessors.size() == 1 && block->predecessors[0]->handler() != block) {
      fresh = freshAfter[block->predecessors[0]->id];
    }
    size_t kept = 0;
    for (Node* node : block->nodes) {
      if (fresh.visit(*node)) {
        block->nodes[kept++] = node;
      }
    }
    block->nodes.resize(kept);
  }
}

}  // namespace shunt::jit
