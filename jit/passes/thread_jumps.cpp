#include <algorithm>

#include "jit/ir/folding.h"
#include "jit/passes/inserter.h"
#include "jit/passes/passes.h"

// Conditions become values wherever a boolean method is inlined, in every instanceof, and where a method gives null for
// a failure. This turns them back.
namespace shunt::jit {
namespace {

// A threaded test's outcomes may begin with the same test again.
constexpr uint32_t kMaxRounds = 3;
// Bounds the work of a round, which in the worst case is the size of the graph for each phi.
constexpr size_t kMaxPhisRepaired = 400;

using Outcomes = std::array<Block*, 2>;
using UsersOfPhis = std::unordered_map<const Node*, std::vector<Node*>>;

void setInput(UsersOfPhis& users, Node& user, size_t index, Node* value) {
  user.inputs[index] = value;
  if (value->opcode == Opcode::Phi) {
    users[value].push_back(&user);
  }
}

// The successor that the test takes when the block is entered from this predecessor.
std::optional<size_t> outcomeFrom(const Block& block, size_t predecessor) {
  Node trial = block.last();
  for (Node*& input : trial.inputs) {
    input = input->block == &block ? input->inputs[predecessor] : input;
  }
  const bool mayBeNull = trial.opcode == Opcode::BranchOnType && !trial.inputs[0]->isNonNull;
  const std::optional<bool> outcome = mayBeNull ? std::nullopt : decide(trial);
  if (!outcome || block.predecessors[predecessor]->last().opcode != Opcode::Goto) {
    return std::nullopt;
  }
  return *outcome ? 0 : 1;
}

// To skip a loop's header would give the loop a second entry.
bool canBeSkipped(const Block& block) {
  const Opcode first = (*std::ranges::find_if_not(block.nodes, &Node::isForLog))->opcode;
  if (block.phis.empty() || (first != Opcode::Branch && first != Opcode::BranchOnType) ||
      std::ranges::any_of(block.predecessors, [&](const Block* from) { return from->index >= block.index; })) {
    return false;
  }
  for (size_t i = 0; i < block.predecessors.size(); i++) {
    if (outcomeFrom(block, i)) {
      return true;
    }
  }
  return false;
}

// A phi of a skipped block has a new one in each outcome. This finds which of them reach a use, and merges them.
class PhiRepair {
 public:
  PhiRepair(Graph& graph, UsersOfPhis& users, const Node& old, Outcomes outcomes, std::array<Node*, 2> successors)
      : graph_(graph), users_(users), old_(old), outcomes_(outcomes), successors_(successors) {}

  void redirect(Node& user) {
    for (size_t i = 0; i < user.inputs.size(); i++) {
      if (user.inputs[i] == &old_) {
        setInput(users_, user, i, valueIn(user.opcode == Opcode::Phi ? user.block->predecessors[i] : user.block));
      }
    }
    while (!unfilled_.empty()) {
      Node& phi = *unfilled_.back();
      unfilled_.pop_back();
      phi.inputs.resize(phi.block->predecessors.size());
      for (size_t i = 0; i < phi.inputs.size(); i++) {
        setInput(users_, phi, i, valueIn(phi.block->predecessors[i]));
      }
    }
  }

 private:
  Node* valueIn(Block* block) {
    for (;; block = block->predecessors[0]) {
      for (size_t i = 0; i < outcomes_.size(); i++) {
        if (outcomes_[i]->dominates(*block)) {
          return successors_[i];
        }
      }
      if (block->predecessors.size() > 1) {
        Node*& phi = merged_[block];
        return phi != nullptr ? phi : phi = unfilled_.emplace_back(&graph_.newPhiLike(*block, old_));
      }
    }
  }

  Graph& graph_;
  UsersOfPhis& users_;
  const Node& old_;
  Outcomes outcomes_;
  std::array<Node*, 2> successors_;
  std::unordered_map<const Block*, Node*> merged_;
  std::vector<Node*> unfilled_;
};

// Threading only shortens paths, so whatever an outcome dominated before the round, it still does.
class Threader {
 public:
  explicit Threader(Graph& graph) : graph_(graph) {
    findDominators(graph);
    for (const Block* block : graph.blocks) {
      for (const List<Node*>* nodes : {&block->phis, &block->nodes}) {
        for (Node* node : *nodes) {
          noteUses(*node);
        }
      }
    }
  }

  void thread(Block& block) {
    const Outcomes outcomes{block.successors[0], block.successors[1]};
    for (size_t i = 0; i < outcomes.size(); i++) {
      graph_.splitEdge(block, i);
      block.successors[i]->treeBegin = block.treeBegin;
      for (Node* phi : block.phis) {
        Node& successor = graph_.newPhiLike(*outcomes[i], *phi);
        successor.inputs.push_back(phi);
      }
    }
    for (size_t i = block.predecessors.size(); i-- > 0;) {
      if (const std::optional<size_t> outcome = outcomeFrom(block, i)) {
        bypass(block, i, *outcomes[*outcome]);
      }
    }
    for (size_t i = 0; i < block.phis.size(); i++) {
      PhiRepair repair(graph_, users_, *block.phis[i], outcomes, {outcomes[0]->phis[i], outcomes[1]->phis[i]});
      for (Node* user : users_[block.phis[i]]) {
        if (user->block != &block) {
          repair.redirect(*user);
        }
      }
    }
  }

 private:
  void noteUses(Node& user) {
    for (size_t i = 0; i < user.inputs.size(); i++) {
      setInput(users_, user, i, user.inputs[i]);
    }
  }

  // In front of its test, the block has only what counts for the site log.
  void copyCounts(const Block& block, size_t predecessor) {
    for (const Node* node : std::span(block.nodes).first(block.nodes.size() - 1)) {
      Node& copy = graph_.copyOf(*node);
      for (Node*& input : copy.inputs) {
        input = input->block == &block ? input->inputs[predecessor] : input;
      }
      Inserter(graph_, *block.predecessors[predecessor]).place(copy);
      noteUses(copy);
    }
  }

  void bypass(Block& block, size_t predecessor, Block& outcome) {
    copyCounts(block, predecessor);
    for (size_t i = 0; i < block.phis.size(); i++) {
      outcome.phis[i]->inputs.push_back(block.phis[i]->inputs[predecessor]);
    }
    Block& from = *block.predecessors[predecessor];
    Graph::removeEdge(from, block);
    Graph::addEdge(from, outcome);
  }

  Graph& graph_;
  UsersOfPhis users_;
};

}  // namespace

void threadJumps(Graph& graph) {
  for (uint32_t round = 0; round < kMaxRounds; round++) {
    std::vector<Block*> candidates;
    size_t phis = 0;
    for (Block* block : graph.blocks) {
      if (phis + block->phis.size() <= kMaxPhisRepaired && canBeSkipped(*block)) {
        phis += block->phis.size();
        candidates.push_back(block);
      }
    }
    if (candidates.empty()) {
      return;
    }
    Threader threader(graph);
    for (Block* block : candidates) {
      threader.thread(*block);
    }
    graph.sortBlocks();
    simplifyFlow(graph);
  }
}

}  // namespace shunt::jit
