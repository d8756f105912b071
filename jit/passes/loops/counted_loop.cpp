#include "jit/passes/loops/counted_loop.h"

#include <utility>

namespace shunt::jit {
namespace {

constexpr int kMaxExpressionDepth = 8;

bool leadsTowardsLimit(const CountedExit& exit) {
  if (exit.relation == Relation::NotEqual) {
    return exit.stride->isConstant(1) || exit.stride->isConstant(-1);
  }
  if (exit.relation == Relation::Equal || isUnsigned(exit.relation)) {
    return false;
  }
  return !exit.stride->isConstant() || (exit.countsUp() ? exit.stride->immediate > 0 : exit.stride->immediate < 0);
}

std::optional<CountedExit> countedExitAt(Block& block, const Loop& loop, Induction& induction) {
  const Node& test = block.last();
  if (test.opcode != Opcode::Branch || loop.contains(*block.successors[0]) == loop.contains(*block.successors[1])) {
    return std::nullopt;
  }
  const bool staysIfHeld = loop.contains(*block.successors[0]);
  CountedExit exit{.block = &block,
                   .body = block.successors[staysIfHeld ? 0 : 1],
                   .counter = test.inputs[0],
                   .stride = nullptr,
                   .limit = test.inputs[1],
                   .relation = staysIfHeld ? test.relation : negated(test.relation)};
  if (loop.isInvariant(*exit.counter)) {
    std::swap(exit.counter, exit.limit);
    exit.relation = mirrored(exit.relation);
  }
  exit.stride = loop.isInvariant(*exit.limit) ? induction.slopeOf(exit.counter) : nullptr;
  return exit.stride != nullptr && leadsTowardsLimit(exit) ? std::optional(exit) : std::nullopt;
}

}  // namespace

Node* Induction::combine(Opcode opcode, Node* a, Node* b) {
  if (a == nullptr || b == nullptr) {
    return nullptr;
  }
  return Inserter(graph_, *loop_.preheader).binary(opcode, a, b);
}

// What the back edges add to the phi.
Node* Induction::stepOf(const Node& phi) {
  const size_t entry = loop_.entryEdge();
  const Node* next = phi.inputs[entry == 0 ? 1 : 0];
  for (size_t edge = 0; edge < phi.inputs.size(); edge++) {
    if (edge != entry && phi.inputs[edge] != next) {
      return nullptr;
    }
  }
  Node* step = graph_.constant(Kind::Int, 0);
  for (int depth = 0; next != &phi; depth++) {
    if (depth == kMaxExpressionDepth || (next->opcode != Opcode::Add && next->opcode != Opcode::Subtract)) {
      return nullptr;
    }
    const size_t side = next->opcode == Opcode::Add && loop_.isInvariant(*next->inputs[0]) ? 0 : 1;
    if (!loop_.isInvariant(*next->inputs[side])) {
      return nullptr;
    }
    step = combine(next->opcode, step, next->inputs[side]);
    next = next->inputs[1 - side];
  }
  return step;
}

Node* Induction::slopeOfOperation(const Node& node, int depth) {
  switch (node.opcode) {
    case Opcode::Phi:
      return node.block == loop_.header ? stepOf(node) : nullptr;
    case Opcode::Add:
    case Opcode::Subtract:
      return combine(node.opcode, slopeOf(node.inputs[0], depth), slopeOf(node.inputs[1], depth));
    case Opcode::Negate:
      return combine(Opcode::Subtract, graph_.constant(Kind::Int, 0), slopeOf(node.inputs[0], depth));
    case Opcode::Multiply:
    case Opcode::ShiftLeft: {
      const size_t side = node.opcode == Opcode::Multiply && loop_.isInvariant(*node.inputs[0]) ? 0 : 1;
      Node* scale = loop_.isInvariant(*node.inputs[side]) ? node.inputs[side] : nullptr;
      return combine(node.opcode, slopeOf(node.inputs[1 - side], depth), scale);
    }
    default:
      return nullptr;
  }
}

Node* Induction::slopeOf(Node* value, int depth) {
  if (value->kind != Kind::Int || depth == kMaxExpressionDepth) {
    return nullptr;
  }
  if (loop_.isInvariant(*value)) {
    return graph_.constant(Kind::Int, 0);
  }
  if (!slopes_.contains(value)) {
    Node* slope = slopeOfOperation(*value, depth + 1);
    slopes_[value] = slope;
  }
  return slopes_[value];
}

bool CountedExit::countsUp() const {
  return relation == Relation::NotEqual ? stride->immediate > 0
                                        : relation == Relation::Less || relation == Relation::LessOrEqual;
}

bool CountedExit::alwaysEnds() const {
  if (!stride->isConstant() || relation == Relation::NotEqual) {
    return false;
  }
  const int64_t overshoot = std::abs(stride->immediate) - (includesLimit() ? 0 : 1);
  return overshoot == 0 ||
         (limit->isConstant() && std::in_range<int32_t>(limit->immediate + (countsUp() ? overshoot : -overshoot)));
}

bool CountedExit::usuallyRuns(float iterations) const {
  return body->likelihood.value_or(1) >= iterations / (iterations + 1);
}

void CountedExit::expectIterations(float iterations) const {
  for (Block* successor : block->successors) {
    successor->likelihood = (successor == body ? iterations : 1) / (iterations + 1);
  }
}

std::optional<CountedExit> findCountedExit(const Loop& loop, Induction& induction) {
  for (Block* block : loop.blocks) {
    if (std::optional<CountedExit> exit =
            loop.alwaysRuns(*block) ? countedExitAt(*block, loop, induction) : std::nullopt) {
      return exit;
    }
  }
  return std::nullopt;
}

}  // namespace shunt::jit
