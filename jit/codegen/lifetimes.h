#pragma once

#include <algorithm>

#include "jit/ir/graph.h"

namespace shunt::jit {

// Counts through the ordered blocks. A block's phis are at its begin, and the inputs of its successor's at its end.
using Position = uint32_t;
inline constexpr Position kNever = UINT32_MAX;

struct Extent {
  Position first = kNever;
  Position last = 0;

  bool isEmpty() const { return first == kNever; }
};

// Where each value is needed. Constants are needed nowhere.
class Lifetimes {
 public:
  struct Lifetime {
    Node* value = nullptr;
    uint32_t firstUse = 0;
    uint32_t useCount = 0;
    uint32_t observationCount = 0;  // by guards; they follow the uses
    // They span all its life. There are two since the cold blocks lie far from the warm ones that they belong to.
    Extent warm;
    Extent cold;
  };

  explicit Lifetimes(Graph& graph);

  Position beginOf(const Block& block) const { return begins_[block.index]; }
  Position endOf(const Block& block) const { return begins_[block.index + 1] - 1; }
  // By node id.
  std::span<const Lifetime> all() const { return lifetimes_; }
  // Without the block's phis.
  std::span<Node* const> liveInto(const Block& block) const { return liveInto_[block.index]; }
  bool isLiveInto(const Block& block, const Node& value) const {
    return std::ranges::binary_search(liveInto(block), value.id, {}, &Node::id);
  }
  // At this position or after it. An observation does not count, so it is no reason to hold a register.
  Position nextUse(const Node& value, Position from) const;

 private:
  struct Use {
    Position position;
    bool isObservation;
    const Block* block;
  };

  template <typename Visitor>
  void forEachUse(const Graph& graph, Visitor visit);
  std::span<const Use> usesOf(const Lifetime& lifetime) const;
  void trace(Lifetime& lifetime);

  std::vector<Position> begins_;
  std::vector<Lifetime> lifetimes_;
  std::vector<Use> uses_;
  List<List<Node*>> liveInto_;
  std::vector<const Block*> pending_;
};

}  // namespace shunt::jit
