#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <string>
#include <unordered_map>

#include "jit/ir/holdings.h"
#include "jit/ir/node.h"

// One compilation's SSA graph. A block ends in a control node, or in a node that throws to a handler in this
// compilation; then its successors are the normal one and the handler. Only a Goto and an edge to a handler may lead
// to a block that has other predecessors, so a branch never has to move values.
namespace shunt::jit {

struct Block {
  explicit Block(std::pmr::memory_resource* memory)
      : phis(memory), nodes(memory), predecessors(memory), successors(memory) {}

  uint32_t id = 0;
  bool isCold = false;
  // By the profile, how often the branch or switch before it comes this way, from 0 to 1.
  std::optional<float> likelihood;
  List<Node*> phis;
  List<Node*> nodes;
  List<Block*> predecessors;
  List<Block*> successors;

  // Set by Graph::sortBlocks.
  uint32_t index = 0;  // in Graph::blocks
  // Set by findDominators.
  Block* dominator = nullptr;
  uint32_t treeBegin = 0;  // the blocks that this one dominates have a treeBegin in [treeBegin, treeEnd)
  uint32_t treeEnd = 0;
  // Set by orderBlocks. Cold blocks are in no loop, and a cycle with several entries does not count as one.
  Block* loop = nullptr;       // the header of the innermost loop; of a header, itself
  Block* outerLoop = nullptr;  // of a header
  Block* loopEnd = nullptr;    // of a header: the last block of its loop
  float frequency = 1;         // a guess at the runs for each run of the entry

  Node& last() const { return *nodes.back(); }
  Block* handler() const { return last().has(kControl) ? nullptr : successors[1]; }
  bool isLoopHeader() const { return loop == this; }
  bool dominates(const Block& other) const { return treeBegin <= other.treeBegin && other.treeBegin < treeEnd; }
  bool dominatesOthers() const { return treeEnd > treeBegin + 1; }
  size_t indexOfPredecessor(const Block& predecessor) const;
};

template <std::ranges::sized_range Range, typename T = std::ranges::range_value_t<Range>>
std::span<T> copyInto(std::pmr::monotonic_buffer_resource& memory, const Range& elements) {
  if (elements.empty()) {
    return {};
  }
  T* first = static_cast<T*>(memory.allocate(elements.size() * sizeof(T), alignof(T)));
  return {first, std::uninitialized_copy(elements.begin(), elements.end(), first)};
}

class CompilationLog;

class Graph {
 public:
  Block* newBlock();
  // It holds a Goto, and has no edges yet.
  Block& newJumpBlock();
  // It is in no block yet.
  Node* newNode(Opcode opcode, Kind kind, std::span<Node* const> inputs = {});
  Node& copyOf(const Node& original);
  // The caller gives it its inputs.
  Node& newPhi(Block& block, Kind kind);
  // The same, for a phi all of whose inputs stand for this value, and so with what is known of that.
  Node& newPhiLike(Block& block, const Node& value);
  Node* constant(Kind kind, int64_t bits);

  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    return new (memory_.allocate(sizeof(T), alignof(T))) T(std::forward<Arguments>(arguments)...);
  }
  auto copy(const std::ranges::sized_range auto& elements) { return copyInto(memory_, elements); }
  std::pmr::memory_resource* memory() { return &memory_; }

  // Upper bounds of the ids.
  uint32_t nodeCount() const { return nodeCount_; }
  uint32_t blockCount() const { return blockCount_; }
  // For budgets: the nodes that have been made, but for those of the site log.
  uint32_t size() const { return nodeCount_ - logNodeCount_; }

  template <typename Predicate>
  bool hasNode(Predicate matches) const {
    return std::ranges::any_of(blocks, [&](const Block* block) { return std::ranges::any_of(block->nodes, matches); });
  }
  bool hasNode(Opcode opcode) const;

  static void append(Block& block, Node& node);
  void appendGoto(Block& block);
  // The caller gives the phis their new inputs.
  static void addEdge(Block& from, Block& to);
  static void removeEdge(Block& from, Block& to);
  // Puts an empty block on the edge, and returns it.
  Block& splitEdge(Block& from, size_t successor);
  // Ends the block in a Goto to this one of its successors, in place of its last node.
  void keepOnlySuccessor(Block& block, size_t successor);

  // Lists the reachable blocks in reverse postorder and cuts off the others. A block's last successor tends to follow.
  void sortBlocks();
  // After `blocks` has been changed in another way.
  void numberBlocks();
  // Removes each node that has a replacement, and redirects its uses.
  void applyReplacements();

  Block* entry = nullptr;
  std::vector<Block*> blocks;
  bool hasHandlers = false;  // in any of its methods, even where no edge leads to them
  Holdings holdings;
  BytecodePosition position;      // of the nodes that are made from now on
  CompilationLog* log = nullptr;  // with -XX:SiteLog

 private:
  static constexpr size_t kFirstChunkSize = 64 * kKiB;
  static constexpr size_t kKindCount = static_cast<size_t>(Kind::Reference) + 1;

  std::pmr::monotonic_buffer_resource memory_{kFirstChunkSize};
  std::pmr::unordered_map<int64_t, std::array<Node*, kKindCount>> constants_{&memory_};
  uint32_t nodeCount_ = 0;
  uint32_t logNodeCount_ = 0;
  uint32_t blockCount_ = 0;
};

// Needs sorted blocks. Returns them in a preorder of the dominator tree.
std::vector<Block*> findDominators(Graph& graph);

std::string toString(const Graph& graph);
// The first broken invariant, or an empty string. Needs sorted blocks.
std::string findFault(Graph& graph);

}  // namespace shunt::jit
