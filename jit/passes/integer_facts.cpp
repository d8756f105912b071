#include "jit/passes/integer_facts.h"

namespace shunt::jit {
namespace {

// A proof looks at this many of a value's latest facts, and chains this many steps.
constexpr int kSearchWidth = 4;
constexpr int kSearchDepth = 3;

}  // namespace

IntegerFacts::IntegerFacts(const Graph& graph) : values_(graph.nodeCount()) {}

void IntegerFacts::enter(const Block& block) {
  block_ = &block;
  while (!facts_.empty() && !facts_.back().block->dominates(block)) {
    values_[facts_.back().subject].latestFact = facts_.back().previous;
    facts_.pop_back();
  }
}

Range IntegerFacts::learntRangeOf(const Node& node) const {
  if (node.isConstant()) {
    return inherentRangeOf(node);
  }
  const Value& value = values_[node.id];
  if (value.latestFact != kNone) {
    return facts_[value.latestFact].range;
  }
  return value.defined ? *value.defined : inherentRangeOf(node);
}

// More may be known of a sum's operand by now than where the sum was made.
Range IntegerFacts::rangeOf(const Node& node) const {
  const Range range = learntRangeOf(node);
  if (!node.isWithConstant(Opcode::Add)) {
    return range;
  }
  const Range both = range & resultRangeOf(node, learntRangeOf(*node.inputs[0]), learntRangeOf(*node.inputs[1]));
  return both.least <= both.greatest ? both : range;
}

void IntegerFacts::addFact(const Node& subject, const Range& range, const Node* ceiling, int64_t offset) {
  const Range known = rangeOf(subject);
  const Range both = known & range;
  // A contradiction means that the code cannot be reached.
  if (subject.isConstant() || both.least > both.greatest || (ceiling == nullptr && known.isWithin(range))) {
    return;
  }
  uint32_t& latest = values_[subject.id].latestFact;
  facts_.push_back({both, ceiling, offset, subject.id, latest, block_});
  latest = facts_.size() - 1;
}

void IntegerFacts::learnAtMost(const Node& a, const Node& b, int64_t offset) {
  const Range any = Range::of(a.kind);
  addFact(a, {any.least, rangeOf(b).greatest + offset}, b.isConstant() ? nullptr : &b, offset);
  addFact(b, {rangeOf(a).least - offset, any.greatest});
}

void IntegerFacts::learnDifferent(const Node& a, const Node& b) {
  if (provesAtMost(a, b, 0, 1)) {
    learnAtMost(a, b, -1);
  } else if (provesAtMost(b, a, 0, 1)) {
    learnAtMost(b, a, -1);
  }
}

void IntegerFacts::learn(Relation relation, const Node& a, const Node& b) {
  switch (relation) {
    case Relation::Equal:
      learnAtMost(a, b, 0);
      return learnAtMost(b, a, 0);
    case Relation::NotEqual:
      return learnDifferent(a, b);
    case Relation::Less:
      return learnAtMost(a, b, -1);
    case Relation::LessOrEqual:
      return learnAtMost(a, b, 0);
    case Relation::Below:
    case Relation::BelowOrEqual:
      if (rangeOf(b).isNonNegative()) {
        addFact(a, {0, rangeOf(b).greatest});
        learnAtMost(a, b, relation == Relation::Below ? -1 : 0);
      }
      return;
    default:
      return learn(mirrored(relation), b, a);
  }
}

void IntegerFacts::defineCeiling(const Node& node) {
  const Node& a = *node.inputs[0];
  const Node& b = *node.inputs[1];
  const auto isAtMostIfNonNegative = [&](const Node& ceiling, int64_t offset) {
    if (rangeOf(ceiling).isNonNegative()) {
      learnAtMost(node, ceiling, offset);
    }
  };
  switch (node.opcode) {
    case Opcode::And:
      isAtMostIfNonNegative(a, 0);
      return isAtMostIfNonNegative(b, 0);
    case Opcode::ShiftRight:
    case Opcode::ShiftRightUnsigned:
      return isAtMostIfNonNegative(a, 0);
    case Opcode::Remainder:
      return isAtMostIfNonNegative(b, -1);
    case Opcode::Minimum:
      learnAtMost(node, a, 0);
      return learnAtMost(node, b, 0);
    case Opcode::Subtract:
      if (rangeOf(b).isNonNegative() && provesAtMost(b, a, 0, kSearchDepth)) {
        addFact(node, {provesAtMost(b, a, -1, kSearchDepth) ? 1 : 0, rangeOf(a).greatest});
        learnAtMost(node, a, -static_cast<int64_t>(rangeOf(b).least));
      }
      return;
    default:
      return;
  }
}

void IntegerFacts::define(const Node& node) {
  if (node.opcode == Opcode::Select) {
    define(node, rangeOf(*node.inputs[2]) | rangeOf(*node.inputs[3]));
    return;
  }
  if (node.inputs.empty() ||
      !std::ranges::all_of(node.inputs, [](const Node* input) { return isInteger(input->kind); })) {
    return;
  }
  define(node, resultRangeOf(node, rangeOf(*node.inputs.front()), rangeOf(*node.inputs.back())));
  if (node.inputs.size() == 2) {
    defineCeiling(node);
  }
}

bool IntegerFacts::isExactSum(const Node& node) const {
  return node.isWithConstant(Opcode::Add) &&
         (rangeOf(*node.inputs[0]) + rangeOf(*node.inputs[1])).isWithin(Range::of(node.kind));
}

bool IntegerFacts::provesAtMost(const Node& a, const Node& b, Range::Bound offset, int depth) const {
  if (&a == &b) {
    return offset >= 0;
  }
  if (rangeOf(a).greatest <= rangeOf(b).least + offset) {
    return true;
  }
  if (depth == 0) {
    return false;
  }
  if ((isExactSum(a) && provesAtMost(*a.inputs[0], b, offset - a.inputs[1]->immediate, depth - 1)) ||
      (isExactSum(b) && provesAtMost(a, *b.inputs[0], offset + b.inputs[1]->immediate, depth - 1))) {
    return true;
  }
  uint32_t next = a.isConstant() ? kNone : values_[a.id].latestFact;
  for (int seen = 0; seen < kSearchWidth && next != kNone; seen++) {
    const Fact& fact = facts_[next];
    if (fact.ceiling != nullptr && provesAtMost(*fact.ceiling, b, offset - fact.offset, depth - 1)) {
      return true;
    }
    next = fact.previous;
  }
  return false;
}

bool IntegerFacts::proves(Relation relation, const Node& a, const Node& b) const {
  switch (relation) {
    case Relation::Equal:
      return proves(Relation::LessOrEqual, a, b) && proves(Relation::LessOrEqual, b, a);
    case Relation::NotEqual:
      return proves(Relation::Less, a, b) || proves(Relation::Less, b, a);
    case Relation::Less:
      return provesAtMost(a, b, -1, kSearchDepth);
    case Relation::LessOrEqual:
      return provesAtMost(a, b, 0, kSearchDepth);
    case Relation::Below:
      return rangeOf(a).isNonNegative() && proves(Relation::Less, a, b);
    case Relation::BelowOrEqual:
      return rangeOf(a).isNonNegative() && proves(Relation::LessOrEqual, a, b);
    default:
      return proves(mirrored(relation), b, a);
  }
}

std::optional<bool> IntegerFacts::decide(Relation relation, const Node& a, const Node& b) const {
  if (proves(relation, a, b)) {
    return true;
  }
  return proves(negated(relation), a, b) ? std::optional(false) : std::nullopt;
}

}  // namespace shunt::jit
