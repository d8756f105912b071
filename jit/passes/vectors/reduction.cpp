#include "jit/passes/vectors/reduction.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "jit/codegen/assembler.h"
#include "jit/ir/folding.h"

namespace shunt::jit {
namespace {

// Of the way from the phi to its next value.
constexpr int kMaxLinks = 32;

bool isExtreme(Opcode opcode) {
  return opcode == Opcode::Minimum || opcode == Opcode::Maximum;
}

// Minimum or Maximum for a Select that gives one of the integers that it compares.
Opcode operationOf(const Node& node) {
  if (node.opcode != Opcode::Select || !isInteger(node.kind)) {
    return node.opcode;
  }
  const bool givesFirst = node.inputs[2] == node.inputs[0] && node.inputs[3] == node.inputs[1];
  const bool givesSecond = node.inputs[2] == node.inputs[1] && node.inputs[3] == node.inputs[0];
  const bool isGreater = node.relation == Relation::Greater || node.relation == Relation::GreaterOrEqual;
  const bool isLess = node.relation == Relation::Less || node.relation == Relation::LessOrEqual;
  if ((!givesFirst && !givesSecond) || (!isGreater && !isLess)) {
    return node.opcode;
  }
  return isGreater == givesFirst ? Opcode::Maximum : Opcode::Minimum;
}

// The operations and choices that lead from a phi to its next value.
class Chain {
 public:
  Chain(const Node& phi, const Loop& loop, LoopLanes& lanes) : phi_(phi), loop_(loop), lanes_(lanes) {}

  // The first operation that is met on the way back.
  std::optional<Opcode> operationBefore(Node& value) {
    Node& link = resolve(value);
    if (&link == &phi_ || !leadsToPhi(link) || ++links_ > kMaxLinks) {
      return std::nullopt;
    }
    const Opcode opcode = operationOf(link);
    if (opcode != Opcode::Select) {
      return opcode == Opcode::Subtract && isInteger(link.kind) ? Opcode::Add : opcode;
    }
    const std::optional<Opcode> first = operationBefore(*link.inputs[2]);
    return first ? first : operationBefore(*link.inputs[3]);
  }

  // What an iteration combines with the phi to get the value. `neutral` changes nothing.
  Vector termsOf(Node& value, Opcode opcode, Vector neutral, VectorSteps& steps) {
    Node& link = resolve(value);
    if (&link == &phi_) {
      return neutral;
    }
    const Opcode operation = operationOf(link);
    const bool negates = operation == Opcode::Subtract && opcode == Opcode::Add && isInteger(link.kind);
    if (!leadsToPhi(link) || ++links_ > kMaxLinks || (operation != opcode && operation != Opcode::Select && !negates)) {
      return steps.fail(neutral.type);
    }
    if (operation == Opcode::Select) {
      const Vector x = termsOf(*link.inputs[2], opcode, neutral, steps);
      return lanes_.choose(link, x, termsOf(*link.inputs[3], opcode, neutral, steps));
    }
    const size_t side = operation == Opcode::Subtract || leadsToPhi(*link.inputs[0]) ? 0 : 1;
    const Vector earlier = termsOf(*link.inputs[side], opcode, neutral, steps);
    const Vector term = lanes_.of(*link.inputs[1 - side]);
    if (link.inputs[side] == &phi_ && !negates) {
      return term;
    }
    const bool canRegroup = isInteger(link.kind) || isExtreme(opcode);
    return canRegroup ? LaneArithmetic(steps).binary(operation, earlier, term) : steps.fail(neutral.type);
  }

 private:
  Node& resolve(Node& value) {
    const bool isMerge = value.opcode == Opcode::Phi && value.block != loop_.header && !loop_.isInvariant(value);
    Node* choice = isMerge ? lanes_.flatten(value) : nullptr;
    return choice != nullptr ? resolve(*choice) : value;
  }

  bool leadsToPhi(const Node& value) const {
    std::vector<const Node*> pending{&value};
    std::unordered_set<const Node*> seen;
    while (!pending.empty() && pending.back() != &phi_) {
      const Node& node = *pending.back();
      pending.pop_back();
      const bool isStart = loop_.isInvariant(node) || (node.opcode == Opcode::Phi && node.block == loop_.header);
      if (!isStart && seen.insert(&node).second) {
        pending.insert(pending.end(), node.inputs.begin(), node.inputs.end());
      }
    }
    return !pending.empty();
  }

  const Node& phi_;
  const Loop& loop_;
  LoopLanes& lanes_;
  int links_ = 0;
};

int64_t greatestOf(Kind kind) {
  return static_cast<int64_t>(Range::of(kind).greatest);
}

// Turns the bits of a number into an integer of the same order, and back: the magnitudes of the negative are inverted.
template <typename Arithmetic, typename Value>
Value reorder(Arithmetic& compute, Value bits, Kind kind) {
  const Value signs = compute.binary(Opcode::ShiftRight, bits, bitsOf(kind) - 1);
  return compute.binary(Opcode::Xor, bits, compute.binary(Opcode::ShiftRightUnsigned, signs, 1));
}

}  // namespace

std::optional<Reduction> Reduction::find(Node& phi, const Loop& loop, LoopLanes& lanes) {
  Node* next = phi.kind == Kind::Reference ? nullptr : lanes.flatten(phi);
  const std::optional<Opcode> opcode = next == nullptr ? std::nullopt : Chain(phi, loop, lanes).operationBefore(*next);
  constexpr std::array kOperations{Opcode::Add, Opcode::Subtract, Opcode::Multiply,
                                   Opcode::And, Opcode::Or,       Opcode::Xor};
  if (!opcode || !(isExtreme(*opcode) || (std::ranges::count(kOperations, *opcode) != 0 &&
                                          Assembler::supportsVector(*opcode, typeOf(phi.kind))))) {
    return std::nullopt;
  }
  return Reduction{.phi = &phi, .opcode = *opcode};
}

bool Reduction::isFloatingExtreme() const {
  return isFloating(phi->kind) && isExtreme(opcode);
}

int64_t Reduction::identity() const {
  if (isInOrder()) {
    return bitsOfNumber(phi->kind, opcode == Opcode::Multiply ? 1 : std::copysign(0, opcode == Opcode::Add ? -1 : 1));
  }
  const int64_t greatest = isFloatingExtreme() ? bitsOfNumber(phi->kind, INFINITY) : greatestOf(kind());
  switch (opcode) {
    case Opcode::Multiply:
      return 1;
    case Opcode::And:
      return -1;
    case Opcode::Minimum:
      return greatest;
    case Opcode::Maximum:
      return ~greatest;
    default:
      return 0;
  }
}

int64_t Reduction::markOfNaN() const {
  return opcode == Opcode::Maximum ? greatestOf(kind()) : ~greatestOf(kind());
}

void Reduction::plan(const Loop& loop, LoopLanes& lanes, VectorSteps& steps) const {
  const BasicType type = typeOf(kind());
  const int64_t infinity = bitsOfNumber(phi->kind, opcode == Opcode::Maximum ? -INFINITY : INFINITY);
  const Vector neutral = steps.constant(typeOf(phi->kind), isFloatingExtreme() ? infinity : identity());
  Vector terms = Chain(*phi, loop, lanes).termsOf(*lanes.flatten(*phi), opcode, neutral, steps);
  if (isFloatingExtreme()) {
    LaneArithmetic compute(steps);
    const Vector ordered = reorder(compute, terms.as(type), kind());
    terms = compute.select(Relation::Equal, terms, terms, ordered, steps.constant(type, markOfNaN()));
  }
  steps.reduce(opcode, terms,
               isInOrder() ? lanes.of(*phi->inputs[loop.entryEdge()]) : steps.constant(type, identity()));
}

Node* Reduction::combine(Inserter& at, Node* before, Node* result) const {
  if (isInOrder()) {
    return result;
  }
  if (isFloatingExtreme()) {
    result = at.add(*at.graph().newNode(Opcode::Copy, phi->kind, std::array{reorder(at, result, kind())}));
  }
  return at.binary(opcode, before, result);
}

}  // namespace shunt::jit
