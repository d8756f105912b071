#include <algorithm>

#include "jit/passes/loops/counted_loop.h"
#include "jit/passes/passes.h"

// A value with a constant slope lies between its first and its last value, unless it wraps around. The last one is
// computed in longs, so a guard that it is in the range of an int rules that out as well.
namespace shunt::jit {
namespace {

// A shorter loop spends more on the guards before it than it saves.
constexpr float kLeastIterations = 3;

// A guard, as `value relation bound`.
struct RangeCheck {
  Node* guard;
  Node* value;
  Node* slope;
  Node* bound;
  Relation relation;
};

std::optional<RangeCheck> asRangeCheck(Node& node, const Loop& loop, Induction& induction) {
  if (node.opcode != Opcode::Guard) {
    return std::nullopt;
  }
  const size_t side = loop.isInvariant(*node.inputs[0]) ? 1 : 0;
  RangeCheck check{.guard = &node,
                   .value = node.inputs[side],
                   .slope = nullptr,
                   .bound = node.inputs[1 - side],
                   .relation = side == 0 ? node.relation : mirrored(node.relation)};
  const bool isOrder = check.relation != Relation::Equal && check.relation != Relation::NotEqual &&
                       check.relation != Relation::Above && check.relation != Relation::AboveOrEqual;
  check.slope = isOrder && loop.isInvariant(*check.bound) ? induction.slopeOf(check.value) : nullptr;
  return check.slope == nullptr ? std::nullopt : std::optional(check);
}

class RangeCheckHoister {
 public:
  RangeCheckHoister(Graph& graph, const Loop& loop, const CountedExit& exit)
      : exit_(exit), first_(graph, loop), at_(first_.at()), passes_(countPasses()) {}

  void hoist(const RangeCheck& check) {
    const bool checksCounter =
        check.value == exit_.counter && check.relation == Relation::Below && exit_.body->dominates(*check.guard->block);
    if (checksCounter && exit_.relation == Relation::Less && exit_.stride->isConstant(1)) {
      guard(Relation::GreaterOrEqual, first_.valueOf(check.value), at_.constant(Kind::Int, 0));
      guard(Relation::LessOrEqual, exit_.limit, check.bound);
    } else {
      guardBothEnds(check);
    }
    std::erase(check.guard->block->nodes, check.guard);
  }

 private:
  void guardBothEnds(const RangeCheck& check) {
    Node* lastIteration = at_.binary(Opcode::Add, passes_, exit_.body->dominates(*check.guard->block) ? -1 : 0);
    Node* start = first_.valueOf(check.value);
    Node* travel = at_.binary(Opcode::Multiply, lastIteration, at_.widen(check.slope));
    Node* end = at_.binary(Opcode::Add, at_.widen(start), travel);
    guard(check.relation, start, check.bound);
    guard(check.relation, end, at_.widen(check.bound));
    if (isUnsigned(check.relation)) {
      guard(Relation::GreaterOrEqual, check.bound, at_.constant(Kind::Int, 0));
    } else {
      guardFitsInt(end);
    }
  }

  void guard(Relation relation, Node* a, Node* b) { first_.guard(relation, a, b, DeoptReason::LoopBounds); }

  void guardFitsInt(Node* value) {
    guard(Relation::GreaterOrEqual, value, at_.constant(Kind::Long, INT32_MIN));
    guard(Relation::LessOrEqual, value, at_.constant(Kind::Long, INT32_MAX));
  }

  // How often the exit's test lets the loop go on, as a long.
  Node* countPasses() {
    Node* zero = at_.constant(Kind::Long, 0);
    Node* start = at_.widen(first_.valueOf(exit_.counter));
    Node* limit = at_.widen(exit_.limit);
    Node* stride = at_.widen(exit_.stride);
    Node* pace = exit_.countsUp() ? stride : at_.binary(Opcode::Subtract, zero, stride);
    Node* distance =
        exit_.countsUp() ? at_.binary(Opcode::Subtract, limit, start) : at_.binary(Opcode::Subtract, start, limit);
    if (exit_.relation == Relation::NotEqual) {
      guard(Relation::GreaterOrEqual, distance, zero);
      return distance;
    }
    guard(Relation::Greater, pace, zero);
    distance = at_.binary(Opcode::Maximum, at_.binary(Opcode::Add, distance, exit_.includesLimit() ? 1 : 0), zero);
    Node* roundedUp = at_.binary(Opcode::Add, distance, at_.binary(Opcode::Add, pace, -1));
    Node* passes = pace->isConstant() && std::has_single_bit<uint64_t>(pace->immediate)
                       ? at_.binary(Opcode::ShiftRight, roundedUp, std::countr_zero<uint64_t>(pace->immediate))
                       : at_.binary(Opcode::Divide, roundedUp, pace);
    if (!exit_.alwaysEnds()) {
      guardFitsInt(at_.binary(Opcode::Add, start, at_.binary(Opcode::Multiply, passes, stride)));
    }
    return passes;
  }

  const CountedExit& exit_;
  Iteration first_;
  Inserter& at_;
  Node* passes_;
};

void hoistRangeChecksOf(Graph& graph, const Loop& loop) {
  Induction induction(graph, loop);
  const std::optional<CountedExit> exit = findCountedExit(loop, induction);
  if (!exit || !exit->usuallyRuns(kLeastIterations)) {
    return;
  }
  std::vector<RangeCheck> checks;
  for (const Block* block : loop.blocks) {
    for (Node* node : block->nodes) {
      if (const auto check = loop.alwaysRuns(*block) ? asRangeCheck(*node, loop, induction) : std::nullopt) {
        checks.push_back(*check);
      }
    }
  }
  if (!checks.empty()) {
    RangeCheckHoister hoister(graph, loop, *exit);
    for (const RangeCheck& check : checks) {
      hoister.hoist(check);
    }
  }
}

}  // namespace

void hoistRangeChecks(Graph& graph) {
  for (const Loop& loop : findLoops(graph)) {
    if (loop.mayGuess(DeoptReason::LoopBounds) && !loop.alwaysCalls()) {
      hoistRangeChecksOf(graph, loop);
    }
  }
}

}  // namespace shunt::jit
