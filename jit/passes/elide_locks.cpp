#include <algorithm>
#include <optional>
#include <unordered_set>

#include "jit/passes/passes.h"
#include "runtime/support/statistics.h"

// A snapshot knows nothing of the locks on real objects. So where the graph may deoptimize, the thread must hold just
// the locks that the interpreter would hold.
namespace shunt::jit {
namespace {

using NodeSet = std::unordered_set<const Node*>;

bool mayDeoptimize(const Node& node) {
  return node.hasSnapshot() || node.opcode == Opcode::LoopAnchor;
}

void removeNodes(Graph& graph, const NodeSet& nodes) {
  if (nodes.empty()) {
    return;
  }
  statistics.elidedLocks.add(std::ranges::count(nodes, Opcode::MonitorEnter, &Node::opcode));
  for (Block* block : graph.blocks) {
    if (nodes.contains(&block->last())) {
      graph.keepOnlySuccessor(*block, 0);
    }
    std::erase_if(block->nodes, [&](const Node* node) { return nodes.contains(node); });
  }
  graph.sortBlocks();
  simplifyFlow(graph);
}

bool leavesCode(const Node& node) {
  const bool unwinds = node.has(kThrows) && &node != &node.block->last();
  return unwinds || node.opcode == Opcode::Return || node.opcode == Opcode::Unwind;
}

// Follows the stack of MonitorEnter nodes through the graph, as it will be without the nested ones that are not needed.
class NestedLocks {
 public:
  NestedLocks(const Graph& graph, NodeSet& needed) : needed_(needed), heldAtStart_(graph.blockCount()) {
    heldAtStart_[graph.entry->id].emplace();
    for (const Block* block : graph.blocks) {
      if (const std::optional<Held>& held = heldAtStart_[block->id]) {
        visit(*block, *held);
      }
    }
  }

  // The locks on objects that are locked already, and their unlocks.
  NodeSet redundant() const { return isStructured_ ? redundant_ : NodeSet(); }

 private:
  using Held = std::vector<const Node*>;

  void visit(const Block& block, Held held) {
    Held heldBeforeLast;
    for (const Node* node : block.nodes) {
      if (node == &block.last()) {
        heldBeforeLast = held;
      }
      visit(*node, held);
    }
    for (const Block* successor : block.successors) {
      if (successor != block.handler()) {
        arrive(block, *successor, held);
      } else if (!redundant_.contains(&block.last())) {
        arrive(block, *successor, heldBeforeLast);
      }
    }
  }

  void visit(const Node& node, Held& held) {
    const auto isOfSameObject = [&](const Node* enter) { return enter->inputs[0] == node.inputs[0]; };
    if (node.opcode == Opcode::MonitorEnter && std::ranges::any_of(held, isOfSameObject) && !needed_.contains(&node)) {
      redundant_.insert(&node);
    }
    if (node.opcode == Opcode::MonitorExit && !held.empty() && redundant_.contains(held.back())) {
      redundant_.insert(&node);
    }
    if (!redundant_.contains(&node) && (mayDeoptimize(node) || leavesCode(node))) {
      std::ranges::copy_if(held, std::inserter(needed_, needed_.end()),
                           [&](const Node* enter) { return redundant_.contains(enter); });
    }
    if (node.opcode == Opcode::MonitorEnter) {
      held.push_back(&node);
    } else if (node.opcode == Opcode::MonitorExit && !held.empty()) {
      isStructured_ &= isOfSameObject(held.back());
      held.pop_back();
    }
  }

  void arrive(const Block& from, const Block& to, const Held& held) {
    std::optional<Held>& expected = heldAtStart_[to.id];
    isStructured_ &= expected ? *expected == held : to.index > from.index;
    expected = held;
  }

  NodeSet& needed_;
  NodeSet redundant_;
  std::vector<std::optional<Held>> heldAtStart_;
  bool isStructured_ = true;
};

// A lock that has to stay keeps its edges to handlers, on which others may turn out to be needed.
NodeSet findNestedLocks(const Graph& graph) {
  constexpr uint32_t kMaxRounds = 4;
  NodeSet needed;
  for (uint32_t round = 0; round < kMaxRounds; round++) {
    const size_t neededBefore = needed.size();
    const NestedLocks locks(graph, needed);
    if (needed.size() == neededBefore) {
      return locks.redundant();
    }
  }
  return {};
}

// The lock that takes the same object again right after this unlock, with only short and quiet code in between.
const Node* findRelock(const Node& exit) {
  constexpr ptrdiff_t kMaxDistance = 24;
  const bool isLast = &exit == &exit.block->last();
  const List<Node*>& nodes = isLast ? exit.block->successors[0]->nodes : exit.block->nodes;
  const auto start = isLast ? nodes.begin() : std::ranges::find(nodes, &exit) + 1;
  const auto next = std::find_if(start, nodes.end(), [](const Node* node) {
    return mayDeoptimize(*node) || node->has(kThrows | kSafepoint | kCall | kControl);
  });
  const bool isRelock = (*next)->opcode == Opcode::MonitorEnter && (*next)->inputs[0] == exit.inputs[0];
  return isRelock && next - start <= kMaxDistance ? *next : nullptr;
}

NodeSet findAdjacentLocks(const Graph& graph) {
  NodeSet nodes;
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      if (const Node* enter = node->opcode == Opcode::MonitorExit ? findRelock(*node) : nullptr) {
        nodes.insert({node, enter});
      }
    }
  }
  return nodes;
}

}  // namespace

void elideLocks(Graph& graph) {
  if (graph.hasNode(Opcode::MonitorEnter)) {
    removeNodes(graph, findNestedLocks(graph));
    removeNodes(graph, findAdjacentLocks(graph));
  }
}

}  // namespace shunt::jit
