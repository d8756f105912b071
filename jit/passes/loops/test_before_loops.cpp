#include <algorithm>
#include <map>

#include "jit/passes/loops/loop.h"
#include "jit/passes/passes.h"

// The header is copied in front of its loop, with a way around it:
//
//     fork: the copy --> bypass ----------+
//       |                                 v
//     preheader --> header --> leaving --> exit
namespace shunt::jit {
namespace {

constexpr size_t kMaxCopiedNodes = 24;
// Each loop costs a few walks over the graph.
constexpr size_t kMaxLoopsTimesNodes = 400'000;

// The header runs once more than before. And two phis would hide that one merges the classes of the other's objects.
bool canCopy(const Node& node, const Loop& loop) {
  return !node.hasEffect() && !(node.isClassWord() && !loop.isInvariant(*node.inputs[0]));
}

// What a pass may move into the preheader, where it would fail or waste time if the body did not run.
bool hasChecksInBody(const Loop& loop) {
  return loop.hasNode([&](const Node& node) {
    return node.block != loop.header && (node.has(kDeoptimizes) || node.opcode == Opcode::Load);
  });
}

bool isWorthTesting(const Loop& loop) {
  const Block& header = *loop.header;
  return header.last().opcode == Opcode::Branch &&
         loop.contains(*header.successors[0]) != loop.contains(*header.successors[1]) &&
         header.nodes.size() - std::ranges::count_if(header.nodes, &Node::isForLog) <= kMaxCopiedNodes &&
         std::ranges::all_of(header.nodes, [&](const Node* node) { return canCopy(*node, loop); }) &&
         hasChecksInBody(loop) && !loop.alwaysCalls();
}

class HeaderCopier {
 public:
  HeaderCopier(Graph& graph, Block& header, Block& fork) : graph_(graph), header_(header), fork_(fork) {}

  void run(size_t exitSuccessor) {
    const size_t entry = header_.indexOfPredecessor(fork_);
    for (const Node* phi : header_.phis) {
      copies_.set(*phi, phi->inputs[entry]);
    }
    Block& preheader = graph_.splitEdge(fork_, 0);
    fork_.nodes.pop_back();
    for (const Node* node : header_.nodes) {
      if (node->opcode != Opcode::LoopAnchor && node->opcode != Opcode::Poll && !node->isForLog()) {
        Graph::append(fork_, copies_.copy(graph_, *node));
        fork_.last().checkpoint = Checkpoint::None;
      }
    }
    Block& exit = *header_.successors[exitSuccessor];
    const Block& leaving = graph_.splitEdge(header_, exitSuccessor);
    Graph::addEdge(fork_, exit);
    bypass_ = &graph_.splitEdge(fork_, 1);
    copyCounts();
    bypass_->likelihood = leaving.likelihood;
    preheader.likelihood = header_.successors[1 - exitSuccessor]->likelihood;
    if (exitSuccessor == 0) {
      std::swap(fork_.successors[0], fork_.successors[1]);
    }
    graph_.sortBlocks();
    findDominators(graph_);
    redirectUses();
  }

 private:
  // For the site log, the copy has run only if the header does not.
  void copyCounts() {
    Inserter at(graph_, *bypass_);
    for (const Node* node : header_.nodes) {
      if (node->isForLog()) {
        at.place(copies_.copy(graph_, *node));
      }
    }
  }

  // The block at which the paths through the header and around it have last met. The fork is its dominator.
  Block* mergeAbove(Block& block) const {
    Block* merge = &block;
    while (merge->dominator != &fork_) {
      merge = merge->dominator;
    }
    return merge;
  }

  Node* valueIn(Block& block, Node* value) {
    if (value->block != &header_ || header_.dominates(block)) {
      return value;
    }
    if (&block == bypass_) {
      return copies_.of(value);
    }
    Block& merge = *mergeAbove(block);
    Node*& merged = merged_[{merge.id, value->id}];
    if (merged == nullptr) {
      merged = value->has(kVirtual) ? rebuild(*value, merge) : startPhi(*value, merge);
    }
    return merged;
  }

  Node* startPhi(Node& value, Block& merge) {
    Node& phi = graph_.newPhiLike(merge, value);
    phi.inputs.assign(merge.predecessors.size(), &value);
    pending_.push_back(&phi);
    return &phi;
  }

  // No phi can merge virtual nodes, so it is their inputs that are merged.
  Node* rebuild(const Node& original, Block& merge) {
    Node& node = graph_.copyOf(original);
    for (Node*& input : node.inputs) {
      input = valueIn(merge, input);
    }
    Inserter(graph_, merge, rebuiltCount_[merge.id]++).place(node);
    return &node;
  }

  void redirectUses() {
    for (const Block* block : graph_.blocks) {
      if (fork_.dominates(*block) && !header_.dominates(*block)) {
        pending_.insert(pending_.end(), block->nodes.begin(), block->nodes.end());
      }
      pending_.insert(pending_.end(), block->phis.begin(), block->phis.end());
    }
    while (!pending_.empty()) {
      Node& user = *pending_.back();
      pending_.pop_back();
      for (size_t i = 0; i < user.inputs.size(); i++) {
        Block& place = user.opcode == Opcode::Phi ? *user.block->predecessors[i] : *user.block;
        user.inputs[i] = valueIn(place, user.inputs[i]);
      }
    }
  }

  Graph& graph_;
  Block& header_;
  Block& fork_;
  Block* bypass_ = nullptr;
  Copies copies_;
  std::map<std::pair<uint32_t, uint32_t>, Node*> merged_;  // by the ids of the merge and the value
  std::map<uint32_t, size_t> rebuiltCount_;
  std::vector<Node*> pending_;
};

}  // namespace

void testBeforeLoops(Graph& graph) {
  std::vector<std::pair<Loop, size_t>> chosen;
  for (Loop& loop : findLoops(graph)) {
    if (chosen.size() * graph.size() < kMaxLoopsTimesNodes && isWorthTesting(loop)) {
      const size_t exitSuccessor = loop.contains(*loop.header->successors[0]) ? 1 : 0;
      chosen.emplace_back(std::move(loop), exitSuccessor);
    }
  }
  for (const auto& [loop, exitSuccessor] : chosen) {
    HeaderCopier(graph, *loop.header, *loop.preheader).run(exitSuccessor);
  }
}

}  // namespace shunt::jit
