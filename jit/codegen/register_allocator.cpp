#include "jit/codegen/register_allocator.h"

#include "jit/codegen/lifetimes.h"
#include "jit/codegen/lowering.h"
#include "jit/codegen/spill_slots.h"

// A linear scan in the second-chance style of Traub, Holloway and Smith. A lifetime is split wherever its register is
// wanted for a value that is needed sooner, at every call, and at every block; a block takes up the registers of its
// likeliest predecessor, so a call on a cold path costs the warm one nothing. A loop's header picks its registers by
// what the loop uses. A live value that is in no register is always in its slot.
namespace shunt::jit {
namespace {

// A path that runs less often than this share of another has no say in the other's registers.
constexpr float kMinorShare = 0.3F;
// Kept free at a loop's header for what its body computes: against values that it uses, and against the others.
constexpr int kTemporariesInLoop = 3;
constexpr int kRoomToSpareInLoop = 5;
constexpr int kMaxHintSteps = 4;
constexpr size_t kMaxCallsSearched = 8;

RegisterSet bankOf(const Node& value) {
  return isFloating(value.kind) ? kFloatingRegisters : kGeneralRegisters;
}

// No collection or unwinding has to find the registers that a leaf saves, so values may stay in them.
RegisterSet registersDestroyedBy(const Node& node) {
  if (node.opcode == Opcode::LeafCall) {
    return kAllocatedRegisters & ~setOf(kNativeSavedRegisters);
  }
  if (node.opcode == Opcode::VectorLoop) {
    return kFloatingRegisters;
  }
  return node.has(kCall) ? kAllocatedRegisters : 0;
}

Register find(std::span<const Placement> placements, const Node* value) {
  const auto found = std::ranges::find(placements, value, &Placement::value);
  return found == placements.end() ? Register() : found->reg;
}

class Allocator {
 public:
  explicit Allocator(Graph& graph)
      : graph_(graph), lifetimes_(graph), values_(graph.nodeCount()), blocks_(graph.blocks.size()) {
    result_.nodes.resize(graph.nodeCount());
  }

  Allocation run() && {
    collectHints();
    for (const Block* block : graph_.blocks) {
      scan(*block);
    }
    result_.exits.reserve(graph_.blocks.size());
    for (const Block* block : graph_.blocks) {
      const bool hasEdge = block->last().opcode == Opcode::Goto || block->handler() != nullptr;
      result_.exits.push_back(hasEdge ? resolveEdge(*block, *block->successors.back()) : std::span<const Transfer>());
    }
    placeSpills();
    return std::move(result_);
  }

 private:
  struct Value {
    Register reg;
    Register preferred;
    const Node* flowsInto = nullptr;  // a phi
    Position liveUntil = 0;           // within the current block
    std::optional<float> spillCost;
  };
  struct Boundaries {
    std::span<const Placement> entry;
    std::span<const Placement> exit;
    RegisterSet takenAtEntry = 0;
  };
  struct Call {
    Position position;
    float frequency;
  };

  Value& of(const Node* value) { return values_[value->id]; }
  bool isLive(const Node* value) { return of(value).liveUntil > position_; }

  void collectHints() {
    for (const Block* block : graph_.blocks) {
      for (const Node* phi : block->phis) {
        for (const Node* input : phi->inputs) {
          of(input).flowsInto = of(input).flowsInto == nullptr || block->isLoopHeader() ? phi : of(input).flowsInto;
        }
      }
      Position position = lifetimes_.beginOf(*block);
      for (const Node* node : block->nodes) {
        position++;
        if (node->has(kCall)) {
          calls_.push_back({.position = position, .frequency = block->frequency});
          hintArguments(*node);
        }
      }
    }
  }

  void hintArguments(const Node& call) {
    for (size_t i = 0; i < call.inputs.size(); i++) {
      Value& argument = of(call.inputs[i]);
      if (!argument.preferred.exists() && call.inputs[i]->block == call.block) {
        argument.preferred = argumentRegister(call, i);
      }
    }
  }

  Position nextLikelyCall() const {
    const std::span<const Call> later(std::ranges::lower_bound(calls_, position_, {}, &Call::position), calls_.end());
    for (const Call& call : later.first(std::min(later.size(), kMaxCallsSearched))) {
      if (call.frequency >= block_->frequency * kMinorShare) {
        return call.position;
      }
    }
    return kNever;
  }

  // In a loop, a use in the next iteration comes before any use after the loop.
  uint64_t distanceToUse(const Node& value) const {
    const Position next = lifetimes_.nextUse(value, position_);
    const Block* header = block_->loop;
    if (header == nullptr || next <= lifetimes_.endOf(*header->loopEnd)) {
      return next;
    }
    const Position end = lifetimes_.endOf(*header->loopEnd);
    const Position again = lifetimes_.nextUse(value, lifetimes_.beginOf(*header));
    return again <= end && value.block->index < header->index ? uint64_t{end} + again : uint64_t{kNever} + next;
  }

  void occupy(Register reg, const Node* value) {
    holders_[reg.code] = value;
    free_ &= ~setOf(reg);
    of(value).reg = reg;
    if (const Node* phi = of(value).flowsInto; phi != nullptr && !of(phi).preferred.exists()) {
      of(phi).preferred = reg;
    }
  }

  void release(const Node* value) { free_ |= setOf(std::exchange(of(value).reg, Register())); }

  template <typename Visitor>
  void forEachHolder(RegisterSet registers, Visitor visit) {
    for (RegisterSet rest = registers & ~free_; rest != 0; rest &= rest - 1) {
      visit(holders_[firstOf(rest).code]);
    }
  }

  void spill(Placement from, float frequency) {
    transfers_.push_back({.from = from, .to = {.value = from.value, .reg = {}}});
    of(from.value).spillCost = of(from.value).spillCost.value_or(0) + frequency;
  }

  void evict(const Node* value) {
    spill({.value = value, .reg = of(value).reg}, block_->frequency);
    release(value);
  }

  // None if all are taken.
  Register findFree(const Node* value, Register suggestion = {}) {
    const RegisterSet candidates = free_ & bankOf(*value);
    const Node* hint = value;
    for (int step = 0; step < kMaxHintSteps && hint != nullptr; step++, hint = of(hint).flowsInto) {
      if ((candidates & setOf(of(hint).preferred)) != 0) {
        return of(hint).preferred;
      }
    }
    const RegisterSet carried = block_->loop == nullptr ? 0 : blocks_[block_->loop->index].takenAtEntry;
    for (const RegisterSet wanted : {setOf(suggestion), ~carried & ~setOf(kArgumentRegisters), ~carried}) {
      if ((candidates & wanted) != 0) {
        return firstOf(candidates & wanted);
      }
    }
    return firstOf(candidates);
  }

  Register obtain(const Node* value, RegisterSet pinned, Register suggestion = {}) {
    if ((free_ & bankOf(*value)) == 0) {
      const Node* victim = nullptr;
      uint64_t farthest = 0;
      forEachHolder(bankOf(*value) & ~pinned, [&](const Node* holder) {
        if (const uint64_t distance = distanceToUse(*holder); distance >= farthest) {
          farthest = distance;
          victim = holder;
        }
      });
      evict(victim);
    }
    return findFree(value, suggestion);
  }

  std::span<const Placement> snapshot() {
    placements_.clear();
    forEachHolder(kAllocatedRegisters, [&](const Node* holder) { placements_.push_back({holder, of(holder).reg}); });
    return graph_.copy(placements_);
  }

  void scan(const Block& block) {
    block_ = &block;
    position_ = lifetimes_.beginOf(block);
    findLastUses();
    if (&block == graph_.entry) {
      placeParameters();
    } else if (block.isLoopHeader()) {
      enterLoop();
    } else {
      enterBlock();
    }
    references_.clear();
    std::ranges::for_each(lifetimes_.liveInto(block), [&](const Node* value) { trackReference(value); });
    for (const Node* phi : block.phis) {
      trackReference(phi);
      result_.nodes[phi->id].result = of(phi).reg;
    }
    blocks_[block.index].entry = snapshot();
    blocks_[block.index].takenAtEntry = ~free_;
    forEachHolder(kAllocatedRegisters, [&](const Node* holder) { releaseIfDead(holder); });
    for (const Node* node : block.nodes) {
      position_++;
      scan(*node);
    }
    blocks_[block.index].exit = snapshot();
    forEachHolder(kAllocatedRegisters, [&](const Node* holder) { release(holder); });
  }

  void findLastUses() {
    Position position = position_;
    for (const Node* node : block_->nodes) {
      position++;
      for (const Node* input : node->inputs) {
        of(input).liveUntil = position;
      }
    }
    for (const Block* successor : block_->successors) {
      for (const Node* value : lifetimes_.liveInto(*successor)) {
        of(value).liveUntil = position + 1;
      }
      const size_t edge = successor->phis.empty() ? 0 : successor->indexOfPredecessor(*block_);
      for (const Node* phi : successor->phis) {
        of(phi->inputs[edge]).liveUntil = position + 1;
      }
    }
  }

  void placeParameters() {
    for (const Node* parameter : block_->phis) {
      const auto number = static_cast<size_t>(parameter->immediate);
      const bool staysPut = number < kArgumentRegisters.size() && !isFloating(parameter->kind);
      if (const Register reg = staysPut ? kArgumentRegisters[number] : findFree(parameter); reg.exists()) {
        occupy(reg, parameter);
      }
    }
  }

  // Among those that have been scanned.
  const Block& likeliestPredecessor() const {
    const auto worth = [&](const Block* block) {
      return block->index < block_->index ? block->frequency * (1 + blocks_[block->index].exit.size()) : -1;
    };
    return *std::ranges::max(block_->predecessors, {}, worth);
  }

  bool isInMemoryOnSomeLikelyPath(const Node* value, const Block& likeliest) const {
    return std::ranges::any_of(block_->predecessors, [&](const Block* other) {
      return other->index < block_->index && other->frequency >= likeliest.frequency * kMinorShare &&
             !find(blocks_[other->index].exit, value).exists();
    });
  }

  // Where the predecessor leaves the value, or the phi's input.
  Register arrivalOf(const Node* value, const Block& predecessor) const {
    const bool isPhi = value->block == block_;
    return find(blocks_[predecessor.index].exit,
                isPhi ? value->inputs[block_->indexOfPredecessor(predecessor)] : value);
  }

  // Those that can stay in the register that they arrive in go first.
  void place(std::span<const Node* const> values, const Block& predecessor) {
    for (const Node* value : values) {
      if (const Register reg = arrivalOf(value, predecessor); (free_ & setOf(reg)) != 0) {
        occupy(reg, value);
      }
    }
    for (const Node* value : values) {
      if (const Register reg = of(value).reg.exists() ? Register() : findFree(value); reg.exists()) {
        occupy(reg, value);
      }
    }
  }

  void enterBlock() {
    const Block& predecessor = likeliestPredecessor();
    const bool isMerge = block_->predecessors.size() > 1;
    const Position call = isMerge ? nextLikelyCall() : kNever;
    for (const auto [value, reg] : blocks_[predecessor.index].exit) {
      const bool wouldBeReloadedInVain =
          isMerge && lifetimes_.nextUse(*value, position_) > call && isInMemoryOnSomeLikelyPath(value, predecessor);
      if (isLive(value) && !wouldBeReloadedInVain) {
        occupy(reg, value);
      }
    }
    place(block_->phis, predecessor);
  }

  void enterLoop() {
    const Block& predecessor = likeliestPredecessor();
    const Position end = lifetimes_.endOf(*block_->loopEnd);
    const Position call = nextLikelyCall();
    std::vector<const Node*> values(block_->phis.begin(), block_->phis.end());
    std::ranges::copy(lifetimes_.liveInto(*block_), std::back_inserter(values));
    // A phi in memory costs a store as well as a load in each iteration.
    std::ranges::sort(values, {}, [&](const Node* value) {
      const Position use = lifetimes_.nextUse(*value, position_);
      return std::pair(value->block == block_ && use <= end ? 0 : use, value->id);
    });
    std::array room{std::popcount(kGeneralRegisters), std::popcount(kFloatingRegisters)};
    std::vector<const Node*> chosen;
    for (const Node* value : values) {
      int& left = room[isFloating(value->kind) ? 1 : 0];
      const Position use = lifetimes_.nextUse(*value, position_);
      const bool isUsed = use <= std::min(end, call) && left > kTemporariesInLoop;
      const bool mayPassThrough =
          call > end && left > kRoomToSpareInLoop && (value->block == block_ || arrivalOf(value, predecessor).exists());
      if (isUsed || mayPassThrough) {
        left--;
        chosen.push_back(value);
      }
    }
    place(chosen, predecessor);
    for (const Node* value : chosen) {
      of(value).preferred = of(value).reg;
    }
  }

  void trackReference(const Node* value) {
    if (value->kind == Kind::Reference) {
      references_.push_back(value);
    }
  }

  void releaseIfDead(const Node* value) {
    if (!isLive(value)) {
      release(value);
    }
  }

  void reloadInputs(const Node& node) {
    const std::span<Node* const> inputs = std::span(node.inputs).first(registerInputCount(node));
    RegisterSet pinned = 0;
    for (const Node* input : inputs) {
      pinned |= setOf(of(input).reg);
    }
    for (const Node* input : inputs) {
      if (!input->isConstant() && !of(input).reg.exists()) {
        const Register reg = obtain(input, pinned);
        transfers_.push_back({.from = {.value = input, .reg = {}}, .to = {.value = input, .reg = reg}});
        occupy(reg, input);
        pinned |= setOf(reg);
      }
    }
  }

  std::span<const Placement> liveReferences() {
    std::erase_if(references_, [&](const Node* value) { return !isLive(value); });
    placements_.clear();
    for (const Node* value : references_) {
      placements_.push_back({.value = value, .reg = of(value).reg});
    }
    return graph_.copy(placements_);
  }

  // Where the result saves a move on a CPU whose instructions overwrite an operand.
  Register overwritableInput(const Node& node) const {
    if (hasMemoryOperand(node)) {
      return registers_[2];
    }
    if (node.opcode == Opcode::Select) {
      return registers_[(free_ & setOf(registers_[3])) != 0 ? 3 : 2];
    }
    if (node.has(kCommutative) && (free_ & setOf(registers_[0])) == 0) {
      return registers_[1];
    }
    return registers_.empty() ? Register() : registers_[0];
  }

  // A register whose value has been spilled or has died keeps it until the node writes its result.
  void scan(const Node& node) {
    Assignment& assignment = result_.nodes[node.id];
    transfers_.clear();
    if (!node.has(kCall) && node.opcode != Opcode::KeepAlive) {
      reloadInputs(node);
    }
    registers_.clear();
    std::ranges::transform(node.inputs, std::back_inserter(registers_),
                           [&](const Node* input) { return of(input).reg; });
    assignment.inputs = graph_.copy(registers_);
    std::ranges::for_each(node.inputs, [&](const Node* input) { releaseIfDead(input); });
    forEachHolder(registersDestroyedBy(node), [&](const Node* holder) { evict(holder); });
    if (node.kind != Kind::Void) {
      assignment.result = obtain(&node, 0, overwritableInput(node));
    }
    // What throws out of the method leaves nothing alive in it.
    if (node.has(kSafepoint) || (node.has(kThrows) && &node == &block_->last())) {
      assignment.references = liveReferences();
    }
    if (isLive(&node)) {
      occupy(assignment.result, &node);
      trackReference(&node);
    }
    assignment.before = graph_.copy(transfers_);
  }

  std::span<const Transfer> resolveEdge(const Block& from, const Block& to) {
    const std::span<const Placement> exit = blocks_[from.index].exit;
    const std::span<const Placement> entry = blocks_[to.index].entry;
    transfers_.clear();
    const size_t edge = to.phis.empty() ? 0 : to.indexOfPredecessor(from);
    for (const Node* phi : to.phis) {
      const Node* input = phi->inputs[edge];
      transfers_.push_back({.from = {input, find(exit, input)}, .to = {phi, result_.nodes[phi->id].result}});
    }
    for (const Placement& placement : entry) {
      if (placement.value->block != &to) {
        if (const Register reg = find(exit, placement.value); reg != placement.reg) {
          transfers_.push_back({.from = {placement.value, reg}, .to = placement});
        }
      }
    }
    for (const Placement& placement : exit) {
      if (lifetimes_.isLiveInto(to, *placement.value) && !find(entry, placement.value).exists()) {
        spill(placement, std::min(from.frequency, to.frequency));
      }
    }
    return graph_.copy(transfers_);
  }

  // A value is stored once where it is made, unless it is rarer to store it wherever it loses its register.
  void placeSpills() {
    std::vector<const Lifetimes::Lifetime*> spilled;
    for (const Lifetimes::Lifetime& lifetime : lifetimes_.all()) {
      if (const Node* value = lifetime.value) {
        Assignment& assignment = result_.nodes[value->id];
        const std::optional<float> cost = of(value).spillCost;
        assignment.isSpilledAtDefinition = !assignment.result.exists() || cost >= value->block->frequency;
        if (assignment.isSpilledAtDefinition || cost) {
          spilled.push_back(&lifetime);
        }
      }
    }
    assignSpillSlots(spilled, result_);
  }

  Graph& graph_;
  const Lifetimes lifetimes_;
  Allocation result_;
  std::vector<Value> values_;
  std::vector<Boundaries> blocks_;
  std::vector<Call> calls_;

  const Block* block_ = nullptr;
  Position position_ = 0;
  RegisterSet free_ = kAllocatedRegisters;
  std::array<const Node*, Register::kCount> holders_{};
  std::vector<const Node*> references_;  // the live ones, and some that have died

  std::vector<Transfer> transfers_;
  std::vector<Placement> placements_;
  std::vector<Register> registers_;
};

}  // namespace

Allocation allocateRegisters(Graph& graph) {
  return Allocator(graph).run();
}

}  // namespace shunt::jit
