#include "jit/passes/integer_facts.h"
#include "jit/passes/passes.h"

namespace shunt::jit {
namespace {

bool comparesIntegers(const Node& node) {
  return node.isComparison() && isInteger(node.inputs[0]->kind);
}

class RangeApplier {
 public:
  explicit RangeApplier(Graph& graph) : graph_(graph), facts_(graph) {}

  void visit(Block& block) {
    facts_.enter(block);
    learnFromEdge(block);
    for (const Node* phi : block.phis) {
      if (phi->opcode == Opcode::Phi && isInteger(phi->kind)) {
        definePhi(*phi);
      }
    }
    const Node* last = &block.last();
    std::erase_if(block.nodes, [&](Node* node) {
      node->resolveInputs();
      return node != last && isRedundant(*node);
    });
    const std::optional<bool> outcome = outcomeOf(*last);
    if (outcome && (*outcome || last->has(kControl))) {
      decided_.emplace_back(&block, *outcome ? 0 : 1);
    }
  }

  void removeDeadEdges() {
    for (const auto& [block, successor] : decided_) {
      graph_.keepOnlySuccessor(*block, successor);
    }
  }

 private:
  std::optional<bool> outcomeOf(const Node& test) const {
    return comparesIntegers(test) ? facts_.decide(test.relation, *test.inputs[0], *test.inputs[1]) : std::nullopt;
  }

  void learnFromEdge(const Block& block) {
    if (block.predecessors.size() != 1 || !comparesIntegers(block.predecessors[0]->last())) {
      return;
    }
    const Node& test = block.predecessors[0]->last();
    const bool held = test.block->successors[0] == &block;
    facts_.learn(held ? test.relation : negated(test.relation), *test.inputs[0], *test.inputs[1]);
  }

  // What the header's test leaves of a loop's phi on the way to this latch.
  Range rangeInBody(const Node& phi, const Block& latch) const {
    const Node& test = phi.block->last();
    const Range any = Range::of(phi.kind);
    if (test.opcode != Opcode::Branch || (test.inputs[0] != &phi && test.inputs[1] != &phi)) {
      return any;
    }
    const bool held = phi.block->successors[0]->dominates(latch);
    if (!held && !phi.block->successors[1]->dominates(latch)) {
      return any;
    }
    const Relation relation = held ? test.relation : negated(test.relation);
    const bool isOnLeft = test.inputs[0] == &phi;
    const Range limit = facts_.rangeOf(*test.inputs[isOnLeft ? 1 : 0]);
    switch (isOnLeft ? relation : mirrored(relation)) {
      case Relation::Less:
        return {any.least, limit.greatest - 1};
      case Relation::LessOrEqual:
        return {any.least, limit.greatest};
      case Relation::Greater:
        return {limit.least + 1, any.greatest};
      case Relation::GreaterOrEqual:
        return {limit.least, any.greatest};
      default:
        return any;
    }
  }

  // By how much the phi changes on a back edge, provided that it cannot wrap around.
  std::optional<Range> stepOf(const Node& phi, size_t edge) const {
    const Node& next = *phi.inputs[edge];
    if (next.opcode != Opcode::Add || next.inputs[0] != &phi) {
      return std::nullopt;
    }
    const Range step = facts_.rangeOf(*next.inputs[1]);
    const bool fits = (rangeInBody(phi, *phi.block->predecessors[edge]) + step).isWithin(Range::of(phi.kind));
    return fits ? std::optional(step) : std::nullopt;
  }

  void definePhi(const Node& phi) {
    const Range any = Range::of(phi.kind);
    std::optional<Range> range;
    Range steps{0, 0};
    std::vector<const Node*> entries;
    for (size_t edge = 0; edge < phi.inputs.size(); edge++) {
      const Node& input = *phi.inputs[edge]->resolved();
      const bool isBackEdge = phi.block->dominates(*phi.block->predecessors[edge]);
      if (const std::optional<Range> step = isBackEdge ? stepOf(phi, edge) : std::nullopt) {
        steps = steps | *step;
      } else {
        // The facts of this block are about the input's latest value, which is not the one that an older turn gave.
        const bool isEarlier = phi.block->predecessors[edge]->index < phi.block->index;
        const Range incoming = isEarlier ? facts_.rangeOf(input) : inherentRangeOf(input);
        range = range.value_or(incoming) | incoming;
        entries.push_back(&input);
      }
    }
    const Range start = range.value_or(any);
    facts_.define(phi, {steps.least < 0 ? any.least : start.least, steps.greatest > 0 ? any.greatest : start.greatest});
    if (entries.size() == 1 && steps.greatest == 0) {
      facts_.learn(Relation::LessOrEqual, phi, *entries[0]);
    }
  }

  bool keepsAllBits(const Node& mask, const Node& value) const {
    const auto lowBits = static_cast<uint64_t>(mask.immediate);
    return (lowBits & (lowBits + 1)) == 0 && facts_.rangeOf(value).isWithin({0, mask.immediate});
  }

  Node* simplerValueOf(const Node& node) {
    if (const Range range = facts_.rangeOf(node); range.least == range.greatest) {
      return graph_.constant(node.kind, static_cast<int64_t>(range.least));
    }
    switch (node.opcode) {
      case Opcode::And:
        return node.inputs[1]->isConstant() && keepsAllBits(*node.inputs[1], *node.inputs[0]) ? node.inputs[0]
                                                                                              : nullptr;
      case Opcode::Convert: {
        Node* value = node.inputs[0];
        return value->kind == node.kind && facts_.rangeOf(*value).isWithin(Range::of(node.type)) ? value : nullptr;
      }
      case Opcode::Minimum:
      case Opcode::Maximum: {
        const std::optional<bool> isOrdered = facts_.decide(Relation::LessOrEqual, *node.inputs[0], *node.inputs[1]);
        return isOrdered ? node.inputs[*isOrdered == (node.opcode == Opcode::Minimum) ? 0 : 1] : nullptr;
      }
      default:
        return nullptr;
    }
  }

  bool isRedundant(Node& node) {
    const std::optional<bool> outcome = outcomeOf(node);
    if (node.opcode == Opcode::Select && outcome) {
      node.replacement = node.inputs[*outcome ? 2 : 3];
    } else if (node.isRemovable() && isInteger(node.kind)) {
      facts_.define(node);
      node.replacement = simplerValueOf(node);
    } else if (node.opcode == Opcode::NewArray) {
      facts_.learn(Relation::GreaterOrEqual, *node.inputs[0], *graph_.constant(Kind::Int, 0));
    } else if (node.opcode != Opcode::Select && comparesIntegers(node)) {
      if (outcome == true) {
        return true;
      }
      facts_.learn(node.relation, *node.inputs[0], *node.inputs[1]);
    }
    return node.replacement != nullptr;
  }

  Graph& graph_;
  IntegerFacts facts_;
  std::vector<std::pair<Block*, size_t>> decided_;
};

}  // namespace

void applyRanges(Graph& graph) {
  RangeApplier applier(graph);
  for (Block* block : findDominators(graph)) {
    applier.visit(*block);
  }
  applier.removeDeadEdges();
  graph.sortBlocks();
  simplifyFlow(graph);
}

}  // namespace shunt::jit
