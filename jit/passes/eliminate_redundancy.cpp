#include <algorithm>

#include "jit/ir/folding.h"
#include "jit/passes/known_memory.h"
#include "jit/passes/passes.h"
#include "runtime/dispatch/subtype.h"

// One walk down the dominator tree. Values and facts go into tables with the block from which on they hold; an entry
// whose block does not dominate the current one will never do so again, and may be overwritten.
namespace shunt::jit {
namespace {

// Names a computation, or a statement about values.
struct Key {
  Opcode opcode;
  uint32_t detail;
  int64_t immediate;
  std::array<const Node*, 4> inputs;

  bool operator==(const Key&) const = default;
};

struct KeyHash {
  size_t operator()(const Key& key) const {
    constexpr size_t kMultiplier = 0x9E37'79B9'7F4A'7C15;
    size_t hash = (static_cast<size_t>(key.opcode) << 32) + key.detail + (key.immediate * kMultiplier);
    for (const Node* input : key.inputs) {
      hash = (hash * kMultiplier) + addressOf(input);
    }
    return hash;
  }
};

Key valueKey(const Node& node) {
  const std::array details{static_cast<uint8_t>(node.kind), static_cast<uint8_t>(node.type), node.shift,
                           static_cast<uint8_t>(node.opcode == Opcode::Select ? static_cast<uint8_t>(node.relation)
                                                                              : uint8_t{node.whenUnordered})};
  Key key{.opcode = node.opcode, .detail = std::bit_cast<uint32_t>(details), .immediate = node.immediate, .inputs = {}};
  std::ranges::copy(node.inputs, key.inputs.begin());
  return key;
}

// The statement that a branch, check or guard asks about, or its opposite. A cast and a type test ask the same.
std::optional<Key> statementOf(const Node& test, bool outcome) {
  Key key{.opcode = Opcode::Check,
          .detail = outcome ? 1U : 0U,
          .immediate = test.klass == nullptr ? 0 : test.klass->id,
          .inputs = {}};
  switch (test.opcode) {
    case Opcode::Branch:
    case Opcode::Check:
    case Opcode::Guard:
      if (isFloating(test.inputs[0]->kind)) {
        return std::nullopt;
      }
      key.detail = static_cast<uint32_t>(outcome ? test.relation : negated(test.relation));
      break;
    case Opcode::BranchOnType:
    case Opcode::CheckCast:
    case Opcode::GuardType:
      key.opcode = Opcode::CheckCast;
      break;
    case Opcode::CheckStore:
      key.opcode = Opcode::CheckStore;
      break;
    case Opcode::GuardHierarchy:
      key.opcode = Opcode::GuardHierarchy;
      key.immediate = test.immediate;
      break;
    default:
      return std::nullopt;
  }
  std::ranges::copy(test.operands(), key.inputs.begin());
  return key;
}

bool isTypeTest(const Node& test) {
  return test.opcode == Opcode::BranchOnType || test.opcode == Opcode::CheckCast || test.opcode == Opcode::GuardType;
}

// What holds of all of a phi's inputs holds of the phi.
void mergeKnowledge(Node& phi) {
  if (phi.opcode != Opcode::Phi || phi.kind != Kind::Reference) {
    return;
  }
  phi.resolveInputs();
  Class* first = phi.inputs[0]->exactClass;
  phi.isNonNull |= std::ranges::all_of(phi.inputs, &Node::isNonNull);
  if (first != nullptr && std::ranges::count(phi.inputs, first, &Node::exactClass) == std::ssize(phi.inputs)) {
    phi.exactClass = first;
  }
}

// The block's nodes up to the guard are kept.
void endInDeoptimization(Block& block, Node& guard) {
  guard.opcode = Opcode::Deoptimize;
  guard.klass = nullptr;
  guard.inputs = {guard.inputs.back()};
  while (!block.successors.empty()) {
    Graph::removeEdge(block, *block.successors.back());
  }
}

class RedundancyEliminator {
 public:
  explicit RedundancyEliminator(Graph& graph)
      : graph_(graph),
        writesOf_(graph.blockCount()),
        memoryAfter_(graph.blockCount()),
        values_(graph.nodeCount()),
        lastSearch_(graph.blockCount()) {
    known_.reserve(graph.nodeCount());
    for (const Block* block : graph.blocks) {
      for (const Node* node : block->nodes) {
        writesOf_[block->id] |= node->writes;
      }
    }
  }

  void visit(Block& block) {
    block_ = &block;
    learnFromEdge();
    inheritMemory();
    for (Node* phi : block.phis) {
      mergeKnowledge(*phi);
    }
    const Node* last = &block.last();
    size_t kept = 0;
    for (Node* node : block.nodes) {
      for (Node*& input : node->inputs) {
        input = simplestValueOf(*input->resolved());
      }
      if (node == last || !isRedundant(*node)) {
        block.nodes[kept++] = node;
      }
      if (node->has(kControl)) {
        break;
      }
    }
    block.nodes.resize(kept);
    visitLast(block.last());
    if (block.dominatesOthers()) {
      memoryAfter_[block.id] = memory_.save(graph_);
    }
  }

 private:
  static constexpr size_t kMaxBlocksSearched = 64;

  struct Knowledge {
    const Block* block = nullptr;
    Node* value = nullptr;
  };

  // What tests have shown of one value: the constant that an integer is, or the class of an object unless it is null.
  struct ValueFact {
    const Block* block = nullptr;
    Node* constant = nullptr;
    const Class* klass = nullptr;
    bool isExact = false;
  };

  bool holdsHere(const auto& knowledge) const {
    return knowledge.block != nullptr && knowledge.block->dominates(*block_);
  }

  const ValueFact* factOf(const Node& value) const {
    return !value.isConstant() && holdsHere(values_[value.id]) ? &values_[value.id] : nullptr;
  }

  Node* simplestValueOf(Node& value) const {
    const ValueFact* fact = factOf(value);
    return fact != nullptr && fact->constant != nullptr ? fact->constant : &value;
  }

  void learnClass(const Node& object, const Class& klass, bool isExact) {
    const ValueFact* known = factOf(object);
    if (!object.isConstant() && (known == nullptr || !known->isExact)) {
      values_[object.id] = {.block = block_, .klass = &klass, .isExact = isExact};
    }
  }

  void learnOfValues(const Node& test, bool outcome) {
    const Node& value = *test.inputs[0];
    if (isTypeTest(test) && outcome) {
      learnClass(value, *test.klass, test.klass->access.isFinal() && !test.klass->isArray());
    }
    if (!test.isComparison() || test.relation != (outcome ? Relation::Equal : Relation::NotEqual) ||
        !isInteger(value.kind) || value.isConstant() || !test.inputs[1]->isConstant()) {
      return;
    }
    values_[value.id] = {.block = block_, .constant = test.inputs[1]};
    if (value.isClassWord()) {
      learnClass(*value.inputs[0], test.inputs[1]->target<Class>(), true);
    }
  }

  // A cast that fails for the class may still pass, for null.
  std::optional<bool> outcomeByClass(const Node& test) const {
    const ValueFact* fact = isTypeTest(test) ? factOf(*test.inputs[0]) : nullptr;
    if (fact != nullptr && isSubtype(*fact->klass, *test.klass)) {
      return true;
    }
    return fact != nullptr && fact->isExact && test.opcode == Opcode::BranchOnType ? std::optional(false)
                                                                                   : std::nullopt;
  }

  bool isKnown(const Key& statement) const {
    const auto found = known_.find(statement);
    return found != known_.end() && holdsHere(found->second);
  }

  void learn(const Node& test, bool outcome) {
    if (const std::optional<Key> statement = statementOf(test, outcome)) {
      Knowledge& knowledge = known_[*statement];
      if (!holdsHere(knowledge)) {
        knowledge.block = block_;
      }
      learnOfValues(test, outcome);
    }
  }

  void learnFromEdge() {
    if (block_->predecessors.size() != 1 || block_->predecessors[0] != block_->dominator) {
      return;
    }
    const Block& predecessor = *block_->predecessors[0];
    if (predecessor.handler() != block_) {
      learn(predecessor.last(), predecessor.successors[0] == block_);
    }
  }

  std::optional<bool> outcomeOf(Node& test) const {
    if (const std::optional<bool> outcome = decide(test)) {
      return outcome;
    }
    for (const bool outcome : {true, false}) {
      const std::optional<Key> statement = statementOf(test, outcome);
      if (statement && isKnown(*statement)) {
        return outcome;
      }
    }
    return outcomeByClass(test);
  }

  // What may be written between the end of the dominator and the start of this block.
  MemorySet writesOnTheWay() {
    MemorySet writes = kImmutable;
    pending_.assign(block_->predecessors.begin(), block_->predecessors.end());
    for (size_t searched = 0; !pending_.empty() && writes != kAllMemory;) {
      const Block* block = pending_.back();
      pending_.pop_back();
      if (block == block_->dominator || lastSearch_[block->id] == block_) {
        continue;
      }
      lastSearch_[block->id] = block_;
      writes |= ++searched > kMaxBlocksSearched ? kAllMemory : writesOf_[block->id];
      pending_.insert(pending_.end(), block->predecessors.begin(), block->predecessors.end());
    }
    return writes;
  }

  void inheritMemory() {
    memory_.restore(block_->dominator == nullptr ? KnownMemory::Saved() : memoryAfter_[block_->dominator->id]);
    if (!memory_.isEmpty()) {
      memory_.forget(writesOnTheWay());
    }
  }

  Node* findEarlierValue(Node& node) {
    if (Node* folded = fold(graph_, node)) {
      return folded;
    }
    if (node.reads != kImmutable) {
      return memory_.load(graph_, node);
    }
    if (const ValueFact* fact = node.isClassWord() ? factOf(*node.inputs[0]) : nullptr;
        fact != nullptr && fact->isExact) {
      return graph_.constant(Kind::Int, fact->klass->classWord());
    }
    Knowledge& knowledge = known_[valueKey(node)];
    if (holdsHere(knowledge)) {
      return knowledge.value;
    }
    knowledge = {.block = block_, .value = &node};
    return nullptr;
  }

  bool isRedundant(Node& node) {
    if (node.isRemovable()) {
      node.replacement = node.has(kVirtual) ? nullptr : findEarlierValue(node);
      return node.replacement != nullptr;
    }
    const std::optional<bool> outcome = outcomeOf(node);
    if (outcome == true) {
      return true;
    }
    if (outcome && node.has(kDeoptimizes)) {
      endInDeoptimization(*block_, node);
    }
    learn(node, true);
    memory_.run(node);
    return false;
  }

  void visitLast(Node& last) {
    memory_.forget(last.writes);
    if (last.opcode == Opcode::Switch && last.inputs[0]->isConstant()) {
      const auto found = std::ranges::find(last.cases, last.inputs[0]->immediate, &SwitchCase::key);
      graph_.keepOnlySuccessor(*block_, found == last.cases.end() ? 0 : found->target);
      return;
    }
    const std::optional<bool> outcome = outcomeOf(last);
    if (outcome && (*outcome || last.has(kControl))) {
      graph_.keepOnlySuccessor(*block_, *outcome ? 0 : 1);
    }
  }

  Graph& graph_;
  Block* block_ = nullptr;
  std::pmr::unordered_map<Key, Knowledge, KeyHash> known_{graph_.memory()};
  KnownMemory memory_;
  std::vector<MemorySet> writesOf_;
  std::vector<KnownMemory::Saved> memoryAfter_;
  std::vector<ValueFact> values_;
  std::vector<const Block*> lastSearch_;
  std::vector<const Block*> pending_;
};

}  // namespace

void eliminateRedundancy(Graph& graph) {
  RedundancyEliminator eliminator(graph);
  for (Block* block : findDominators(graph)) {
    eliminator.visit(*block);
  }
  graph.sortBlocks();
  simplifyFlow(graph);
}

}  // namespace shunt::jit
