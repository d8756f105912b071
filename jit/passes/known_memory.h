#pragma once

#include "jit/ir/graph.h"

namespace shunt::jit {

// What memory holds at one point, as far as the latest few loads, stores and allocations tell.
class KnownMemory {
 public:
  struct Entry {
    Node* node;
    MemorySet places;  // of an access, its own; of an allocation, those that are still zero

    void forget(MemorySet written) {
      places &= node->isAllocation() || (places & written) == 0 ? ~written : kImmutable;
    }
  };
  using Saved = std::span<const Entry>;

  Saved save(Graph& graph) const { return graph.copy(entries_); }
  void restore(Saved saved) { entries_.assign(saved.begin(), saved.end()); }
  bool isEmpty() const { return entries_.empty(); }

  // The value that a plain load would give. If that is not known, returns null and remembers the load.
  Node* load(Graph& graph, Node& load);
  // Takes note of a node that is not pure.
  void run(Node& node);
  void forget(MemorySet written);

 private:
  void remember(Node& node, MemorySet places);
  void dropEmptyEntries();

  std::vector<Entry> entries_;
};

}  // namespace shunt::jit
