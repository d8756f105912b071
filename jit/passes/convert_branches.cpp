#include <algorithm>
#include <ranges>

#include "jit/passes/inserter.h"
#include "jit/passes/passes.h"

namespace shunt::jit {
namespace {

// A branch that goes each way at least this often may be mispredicted as often, which costs more than doing the work
// of both arms.
constexpr float kLeastUnpredictableShare = 0.15F;
constexpr size_t kMaxSpeculatedNodes = 4;
constexpr size_t kMaxSelects = 2;

// An arm has a single predecessor and leads straight to a merge.
bool isSpeculableArm(const Block& arm) {
  const auto isCheap = [](const Node* node) {
    return node->isSpeculable() && !node->has(kVirtual) && !isFloating(node->kind) && node->opcode != Opcode::Divide &&
           node->opcode != Opcode::Remainder;
  };
  return !arm.isCold && arm.last().opcode == Opcode::Goto &&
         std::all_of(arm.nodes.begin(), arm.nodes.end() - 1, isCheap);
}

class Diamond {
 public:
  explicit Diamond(Block& fork)
      : fork_(fork),
        yes_(*fork.successors[0]),
        no_(*fork.successors[1]),
        merge_(*yes_.successors[0]),
        yesEdge_(merge_.indexOfPredecessor(yes_)),
        noEdge_(merge_.indexOfPredecessor(no_)) {}

  static bool startsAt(const Block& block) {
    return !block.nodes.empty() && block.last().opcode == Opcode::Branch && !isFloating(block.last().inputs[0]->kind) &&
           std::ranges::all_of(block.successors, [](const Block* arm) { return isSpeculableArm(*arm); }) &&
           block.successors[0]->successors[0] == block.successors[1]->successors[0];
  }

  bool isWorthConverting() const {
    size_t selects = 0;
    bool areAllConstants = true;
    for (const Node* phi : merge_.phis) {
      if (differs(*phi)) {
        if (isFloating(phi->kind)) {
          return false;
        }
        selects++;
        areAllConstants &= phi->inputs[yesEdge_]->isConstant() && phi->inputs[noEdge_]->isConstant();
      }
    }
    const float share = std::min(yes_.likelihood.value_or(0), no_.likelihood.value_or(0));
    const size_t speculated = yes_.nodes.size() + no_.nodes.size() - 2;
    return selects <= kMaxSelects && speculated <= kMaxSpeculatedNodes &&
           (share >= kLeastUnpredictableShare || (areAllConstants && speculated == 0));
  }

  void convert(Graph& graph) {
    Inserter at(graph, fork_);
    for (Block* arm : {&yes_, &no_}) {
      for (Node* node : std::span(arm->nodes).first(arm->nodes.size() - 1)) {
        at.place(*node);
      }
      arm->nodes.erase(arm->nodes.begin(), arm->nodes.end() - 1);
    }
    const Node& test = fork_.last();
    for (Node* phi : merge_.phis) {
      if (differs(*phi)) {
        Node*& value = phi->inputs[yesEdge_];
        value = at.select(test.relation, test.inputs[0], test.inputs[1], value, phi->inputs[noEdge_]);
      }
    }
    graph.keepOnlySuccessor(fork_, 0);
  }

 private:
  bool differs(const Node& phi) const { return phi.inputs[yesEdge_] != phi.inputs[noEdge_]; }

  Block& fork_;
  Block& yes_;
  Block& no_;
  Block& merge_;
  size_t yesEdge_;
  size_t noEdge_;
};

bool convertInnermostDiamonds(Graph& graph) {
  bool hasChanged = false;
  for (Block* block : graph.blocks) {
    if (Diamond::startsAt(*block)) {
      if (Diamond diamond(*block); diamond.isWorthConverting()) {
        diamond.convert(graph);
        hasChanged = true;
      }
    }
  }
  return hasChanged;
}

}  // namespace

void convertBranches(Graph& graph) {
  constexpr int kMaxNesting = 3;
  for (int round = 0; round < kMaxNesting && convertInnermostDiamonds(graph); round++) {
    graph.sortBlocks();
    simplifyFlow(graph);
  }
}

}  // namespace shunt::jit
