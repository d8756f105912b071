#pragma once

#include <unordered_map>

#include "jit/passes/inserter.h"

namespace shunt::jit {

// A cycle that is entered by one edge and still has its LoopAnchor. It includes its cold blocks and its inner loops.
struct Loop {
  Block* header = nullptr;
  Block* preheader = nullptr;   // ends in a Goto
  Block* lastCommon = nullptr;  // the last block that every completed iteration passes
  Node* anchor = nullptr;
  std::vector<Block*> blocks;  // in the graph's order, so the header is first
  bool isInnermost = true;

  bool contains(const Block& block) const;
  bool isInvariant(const Node& node) const { return node.block == nullptr || !contains(*node.block); }
  bool alwaysRuns(const Block& block) const { return block.dominates(*lastCommon); }
  size_t entryEdge() const { return header->indexOfPredecessor(*preheader); }

  template <typename Predicate>
  bool hasNode(Predicate matches) const {
    for (const Block* block : blocks) {
      for (const Node* node : block->nodes) {
        if (matches(*node)) {
          return true;
        }
      }
    }
    return false;
  }
  bool alwaysCalls() const;

  bool mayGuess(DeoptReason reason) const;
  void removePoll() const;
};

// Inner loops come first. Only so many are listed, and no very large one, which bounds the work of every pass. Gives
// each loop a preheader, finds dominators, and sets Block::frequency as if no loop ran more than once.
std::vector<Loop> findLoops(Graph& graph);

// Leads these predecessors to the header through one new block. Leaves replacements to be applied.
Block& mergeEdges(Graph& graph, std::span<Block* const> sources, Block& header);

// Copies nodes. A node that has no copy stands for itself.
class Copies {
 public:
  void set(const Node& original, Node* copy) { copies_[&original] = copy; }
  bool has(const Node& original) const { return copies_.contains(&original); }
  Node* of(Node* original) const;
  // It is in no block yet, and its inputs are the copies of the original's.
  Node& copy(Graph& graph, const Node& original);

 private:
  std::unordered_map<const Node*, Node*> copies_;
};

// Computes, at another place, what a loop's pure nodes would be if the header's phis had other values.
class Iteration {
 public:
  // The first iteration, in the preheader.
  Iteration(Graph& graph, const Loop& loop);
  // The iteration that the phis of this block start, at its end. They match the header's in number and order.
  Iteration(Graph& graph, const Loop& loop, Block& start);

  Inserter& at() { return at_; }
  Node* valueOf(Node* node);
  Node* snapshot() { return valueOf(loop_.anchor->inputs[0]); }
  // Repeats the header's poll, if it still has one.
  void poll();
  // If it fails, the loop's header takes the blame and the interpreter runs the iteration.
  void guard(Relation relation, Node* a, Node* b, DeoptReason reason);

 private:
  const Loop& loop_;
  Inserter at_;
  Copies copies_;
};

}  // namespace shunt::jit
