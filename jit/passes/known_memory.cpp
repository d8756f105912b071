#include "jit/passes/known_memory.h"

namespace shunt::jit {
namespace {

constexpr size_t kMaxEntries = 24;

bool isNew(const Node& node) {
  return node.opcode == Opcode::New || node.opcode == Opcode::NewArray;
}

bool differOnlyInOffset(const Node& a, const Node& b) {
  return a.inputs[0] == b.inputs[0] && a.inputs[1] == b.inputs[1] && a.shift == b.shift;
}

bool isSamePlace(const Node& a, const Node& b) {
  return differOnlyInOffset(a, b) && a.immediate == b.immediate && a.type == b.type;
}

// `other` is an access or an allocation.
bool isSurelyElsewhere(const Node& store, const Node& other) {
  const Node& base = *store.inputs[0];
  const Node& otherBase = isNew(other) ? other : *other.inputs[0];
  if (&base != &otherBase) {
    return isNew(base) && (isNew(otherBase) || otherBase.opcode == Opcode::Parameter);
  }
  return !isNew(other) && differOnlyInOffset(store, other) &&
         (store.immediate + sizeOf(store.type) <= other.immediate ||
          other.immediate + sizeOf(other.type) <= store.immediate);
}

// A narrow store may not leave the value that it was given.
bool keepsValue(const Node& store) {
  const Node& value = *store.inputs[2];
  return sizeOf(store.type) >= sizeof(int32_t) || value.isConstant(0) || value.isConstant(1) ||
         ((value.opcode == Opcode::Load || value.opcode == Opcode::Convert) && value.type == store.type);
}

}  // namespace

Node* KnownMemory::load(Graph& graph, Node& load) {
  for (const auto [node, places] : entries_) {
    // Unsafe, which may read anything, may also read the header.
    if (node == load.inputs[0] && isNew(*node) && (load.reads & ~places) == 0 && load.reads != kAllMemory) {
      return graph.constant(load.kind, 0);
    }
    if (!isNew(*node) && isSamePlace(*node, load)) {
      return node->opcode == Opcode::Store ? node->inputs[2] : node;
    }
  }
  remember(load, load.reads);
  return nullptr;
}

void KnownMemory::run(Node& node) {
  if (node.opcode != Opcode::Store || node.order != MemoryOrder::Plain) {
    forget(node.writes);
    if (isNew(node)) {
      remember(node, kAllMemory);
    }
    return;
  }
  for (Entry& entry : entries_) {
    if (!isSurelyElsewhere(node, *entry.node)) {
      entry.forget(node.writes);
    }
  }
  dropEmptyEntries();
  if (keepsValue(node)) {
    remember(node, node.writes);
  }
}

void KnownMemory::forget(MemorySet written) {
  if (written == kImmutable) {
    return;
  }
  for (Entry& entry : entries_) {
    entry.forget(written);
  }
  dropEmptyEntries();
}

void KnownMemory::dropEmptyEntries() {
  std::erase_if(entries_, [](const Entry& entry) { return entry.places == kImmutable; });
}

void KnownMemory::remember(Node& node, MemorySet places) {
  if (entries_.size() == kMaxEntries) {
    entries_.erase(entries_.begin());
  }
  entries_.push_back({.node = &node, .places = places});
}

}  // namespace shunt::jit
