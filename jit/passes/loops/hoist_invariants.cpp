#include <algorithm>
#include <set>
#include <unordered_set>

#include "jit/passes/loops/loop.h"
#include "jit/passes/passes.h"
#include "jit/profile/failed_guesses.h"

// A load is valid only below the tests that protect it, and no edge says which those are. But only a test of an
// object or of its class can show that it is there and has a field, so an object is "in doubt" once such a test has
// stayed in the loop. An index may have been proved from anything, so a hoisted element needs a hoisted guard.
namespace shunt::jit {
namespace {

// Of the loop's iterations, those that a block must run in for its nodes to be worth a register each.
constexpr float kLeastShare = 0.1F;

// The index of the element that a load reads, or null if it is not plainly one.
Node* elementIndexOf(Graph& graph, const Node& load) {
  const int64_t size = sizeOf(load.type);
  const int64_t distance = load.immediate - arrayDataOffset(size);
  if (load.reads != elementMemory(load.type)) {
    return nullptr;
  }
  if (load.inputs[1]->isConstant(0)) {
    return graph.constant(Kind::Int, distance / size);
  }
  return distance == 0 && load.shift == sizeShiftOf(load.type) ? load.inputs[1] : nullptr;
}

bool readsFieldOrHeader(const Node& load) {
  return load.inputs[1]->isConstant(0) && (load.reads == kImmutable || load.reads == fieldMemory(load.immediate));
}

class Hoister {
 public:
  Hoister(Graph& graph, const Loop& loop)
      : graph_(graph), loop_(loop), first_(graph, loop), mayGuess_(loop.mayGuess(DeoptReason::HoistedGuard)) {
    for (const Block* block : loop.blocks) {
      for (const Node* node : block->nodes) {
        writes_ |= node->writes;
      }
    }
  }

  void run() {
    for (Block* block : loop_.blocks) {
      const bool isFrequent = block->frequency >= kLeastShare * loop_.header->frequency && !block->isCold;
      std::erase_if(block->nodes, [&](Node* node) {
        if ((isFrequent || loop_.alwaysRuns(*block)) && tryToHoist(*node)) {
          return true;
        }
        if (node->isTest()) {
          doubtWhatIsTestedBy(*node);
        }
        return false;
      });
    }
  }

 private:
  // Follows the test's inputs back to the objects whose classes they were computed from.
  void doubtWhatIsTestedBy(const Node& test) {
    std::vector<const Node*> pending{&test};
    while (!pending.empty()) {
      const Node& node = *pending.back();
      pending.pop_back();
      const bool revealsClass = &node == &test || node.isClassWord() || node.opcode != Opcode::Load;
      for (const Node* input : node.inputs) {
        if (input->kind == Kind::Reference) {
          if (revealsClass) {
            inDoubt_.insert(input);
          }
        } else if (!input->has(kVirtual) && !input->isJavaCall() && traced_.insert(input).second) {
          pending.push_back(input);
        }
      }
    }
  }

  bool hasInvariantInputs(const Node& node) const {
    return std::ranges::all_of(node.operands(), [&](const Node* input) { return loop_.isInvariant(*input); });
  }

  bool prepareLoad(const Node& load) {
    Node* base = load.inputs[0];
    if (!load.isRemovable() || (load.reads & writes_) != 0 || inDoubt_.contains(base)) {
      return false;
    }
    if (base->kind != Kind::Reference) {
      return base->isClassWord() && load.inputs[1]->isConstant(0);
    }
    if (readsFieldOrHeader(load)) {
      return !base->isConstant();
    }
    Node* index = elementIndexOf(graph_, load);
    if (index != nullptr && checkedElements_.contains({base, index})) {
      return true;
    }
    if (index == nullptr || base->isConstant() || !mayGuess_ || !loop_.alwaysRuns(*load.block)) {
      return false;
    }
    first_.guard(Relation::Below, index, first_.at().lengthOf(base), DeoptReason::HoistedGuard);
    return true;
  }

  // A guard that only some iterations reach is the likeliest to fail, so it does not drag the others down with it.
  bool prepareGuard(Node& guard) {
    const bool blamesLoop = loop_.alwaysRuns(*guard.block) || guard.reason == DeoptReason::HoistedGuard;
    if (!mayGuess_ || !(blamesLoop || mayGuess(guard.state->current(), DeoptReason::HoistedGuard)) ||
        (guard.opcode == Opcode::GuardHierarchy && inDoubt_.contains(guard.inputs[0]))) {
      return false;
    }
    guard.inputs.back() = first_.snapshot();
    guard.checkpoint = Checkpoint::None;
    guard.reason = DeoptReason::HoistedGuard;
    guard.state = blamesLoop ? loop_.anchor->state : guard.state;
    if (guard.opcode == Opcode::Guard && guard.relation == Relation::Below && guard.inputs[1]->isArrayLength()) {
      checkedElements_.emplace(guard.inputs[1]->inputs[0], guard.inputs[0]);
    }
    return true;
  }

  bool prepare(Node& node) {
    if (node.opcode == Opcode::Load) {
      return prepareLoad(node);
    }
    return node.has(kDeoptimizes) ? prepareGuard(node) : node.isSpeculable();
  }

  bool tryToHoist(Node& node) {
    if (node.has(kVirtual | kControl) || !hasInvariantInputs(node) || !prepare(node)) {
      return false;
    }
    first_.at().place(node);
    return true;
  }

  Graph& graph_;
  const Loop& loop_;
  Iteration first_;
  bool mayGuess_;
  MemorySet writes_ = kImmutable;
  std::unordered_set<const Node*> inDoubt_;
  std::unordered_set<const Node*> traced_;
  std::set<std::pair<const Node*, const Node*>> checkedElements_;  // array and index, by a hoisted guard
};

}  // namespace

void hoistInvariants(Graph& graph) {
  for (const Loop& loop : findLoops(graph)) {
    // A call leaves nothing in a register, and reloading costs as much as what would be saved.
    if (!loop.alwaysCalls()) {
      Hoister(graph, loop).run();
    }
  }
}

}  // namespace shunt::jit
