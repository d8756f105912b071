#include <algorithm>
#include <optional>
#include <unordered_set>

#include "jit/passes/passes.h"
#include "runtime/support/statistics.h"

// A snapshot knows nothing of the locks on real objects. So where the graph may deoptimize, the thread must hold just
// the locks that the interpreter would hold.
namespace shunt::jit {
namespace {

bool mayDeoptimize(const Node& node) {
  return node.has(kDeoptimizes) || node.opcode == Opcode::LoopAnchor;
}

void removeNodes(Graph& graph, const std::unordered_set<const Node*>& nodes) {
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

// Follows the stack of MonitorEnter nodes through the graph.
class NestedLocks {
 public:
  explicit NestedLocks(const Graph& graph) : heldAtStart_(graph.blockCount()) {
    heldAtStart_[graph.entry->id].emplace();
    for (const Block* block : graph.blocks) {
      visit(*block);
    }
  }

  // The locks on objects that are locked already, and their unlocks.
  std::unordered_set<const Node*> findRedundant() const {
    std::unordered_set<const Node*> nodes;
    for (const auto& [enter, exit] : pairs_) {
      if (isStructured_ && nested_.contains(enter)) {
        nodes.insert({enter, exit});
      }
    }
    return nodes;
  }

 private:
  using Held = std::vector<const Node*>;

  void visit(const Block& block) {
    Held held = heldAtStart_[block.id].value_or(Held());
    for (const Node* node : block.nodes) {
      if (node == &block.last() && block.handler() != nullptr) {
        arrive(*block.handler(), held);
      }
      visit(*node, held);
    }
    for (const Block* successor : block.successors) {
      if (successor != block.handler()) {
        arrive(*successor, held);
      }
    }
  }

  void visit(const Node& node, Held& held) {
    if (node.opcode == Opcode::MonitorEnter) {
      if (std::ranges::any_of(held, [&](const Node* outer) { return outer->inputs[0] == node.inputs[0]; })) {
        nested_.insert(&node);
      }
      held.push_back(&node);
    } else if (node.opcode == Opcode::MonitorExit && !held.empty()) {
      isStructured_ &= held.back()->inputs[0] == node.inputs[0];
      pairs_.emplace_back(held.back(), &node);
      held.pop_back();
    } else if (mayDeoptimize(node) || leavesCode(node)) {
      for (const Node* enter : held) {
        nested_.erase(enter);
      }
    }
  }

  static bool leavesCode(const Node& node) {
    const bool unwinds = node.has(kThrows) && &node != &node.block->last();
    return unwinds || node.opcode == Opcode::Return || node.opcode == Opcode::Unwind;
  }

  void arrive(const Block& block, const Held& held) {
    std::optional<Held>& expected = heldAtStart_[block.id];
    isStructured_ &= expected.value_or(held) == held;
    expected = held;
  }

  std::vector<std::optional<Held>> heldAtStart_;
  std::vector<std::pair<const Node*, const Node*>> pairs_;
  std::unordered_set<const Node*> nested_;
  bool isStructured_ = true;
};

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

std::unordered_set<const Node*> findAdjacentLocks(const Graph& graph) {
  std::unordered_set<const Node*> nodes;
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      if (const Node* enter = node->opcode == Opcode::MonitorExit ? findRelock(*node) : nullptr) {
        nodes.insert({node, enter});
      }
    }
  }
  return nodes;
}

bool locks(const Block* block) {
  return std::ranges::count(block->nodes, Opcode::MonitorEnter, &Node::opcode) != 0;
}

}  // namespace

void elideLocks(Graph& graph) {
  if (std::ranges::any_of(graph.blocks, locks)) {
    removeNodes(graph, NestedLocks(graph).findRedundant());
    removeNodes(graph, findAdjacentLocks(graph));
  }
}

}  // namespace shunt::jit
