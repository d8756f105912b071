#include <cmath>
#include <utility>

#include "jit/ir/folding.h"
#include "jit/passes/inserter.h"
#include "jit/passes/passes.h"

// Identities that hold for all values. Each rule gives a replacement or null.
namespace shunt::jit {
namespace {

int64_t wrappingNegation(int64_t value) {
  return static_cast<int64_t>(-static_cast<uint64_t>(value));
}

// (x op c) op d is x op (c op d).
Node* joinConstants(Inserter& at, const Node& node) {
  const Node& inner = *node.inputs[0];
  if (!inner.isWithConstant(node.opcode) || !node.inputs[1]->isConstant()) {
    return nullptr;
  }
  return at.binary(node.opcode, inner.inputs[0], at.binary(node.opcode, inner.inputs[1], node.inputs[1]));
}

Node* simplifyAdd(Inserter& at, const Node& node) {
  for (const size_t side : {0, 1}) {
    const Node& term = *node.inputs[side];
    Node* other = node.inputs[1 - side];
    if (term.opcode == Opcode::Subtract && term.inputs[1] == other) {
      return term.inputs[0];
    }
    if (term.opcode == Opcode::Negate) {
      return at.binary(Opcode::Subtract, other, term.inputs[0]);
    }
  }
  return joinConstants(at, node);
}

Node* simplifySubtract(Inserter& at, const Node& node) {
  Node* a = node.inputs[0];
  Node* b = node.inputs[1];
  if (a == b) {
    return at.constant(node.kind, 0);
  }
  if (b->isConstant()) {
    return at.binary(Opcode::Add, a, wrappingNegation(b->immediate));
  }
  if (a->isConstant(0)) {
    return at.unary(Opcode::Negate, b);
  }
  if (a->opcode == Opcode::Add && (a->inputs[0] == b || a->inputs[1] == b)) {
    return a->inputs[a->inputs[0] == b ? 1 : 0];
  }
  if (b->isWithConstant(Opcode::And) && b->inputs[0] == a) {
    return at.binary(Opcode::And, a, ~b->inputs[1]->immediate);
  }
  return nullptr;
}

Node* simplifyMultiply(Inserter& at, const Node& node) {
  Node* factor = node.inputs[1];
  if (factor->isConstant(0)) {
    return factor;
  }
  if (factor->isConstant(-1)) {
    return at.unary(Opcode::Negate, node.inputs[0]);
  }
  if (factor->isConstant() && std::has_single_bit<uint64_t>(factor->immediate)) {
    return at.binary(Opcode::ShiftLeft, node.inputs[0], std::countr_zero<uint64_t>(factor->immediate));
  }
  return joinConstants(at, node);
}

// (x << -n) | (x >>> n), since a shift takes its count modulo the width.
Node* findRotation(Inserter& at, const Node& left, const Node& right) {
  if (left.opcode != Opcode::ShiftLeft || right.opcode != Opcode::ShiftRightUnsigned ||
      left.inputs[0] != right.inputs[0]) {
    return nullptr;
  }
  const auto negates = [](const Node* a, const Node* b) { return a->opcode == Opcode::Negate && a->inputs[0] == b; };
  const Node* up = left.inputs[1];
  Node* down = right.inputs[1];
  const bool isRotation = up->isConstant() && down->isConstant() ? up->immediate + down->immediate == bitsOf(left.kind)
                                                                 : negates(up, down) || negates(down, up);
  return isRotation ? at.binary(Opcode::RotateRight, left.inputs[0], down) : nullptr;
}

Node* simplifyLogic(Inserter& at, const Node& node) {
  Node* b = node.inputs[1];
  if (node.inputs[0] == b) {
    return node.opcode == Opcode::Xor ? at.constant(node.kind, 0) : b;
  }
  if (node.opcode != Opcode::Xor && b->isConstant(node.opcode == Opcode::And ? 0 : -1)) {
    return b;
  }
  for (const size_t side : {0, 1}) {
    if (Node* rotation =
            node.opcode == Opcode::Or ? findRotation(at, *node.inputs[side], *node.inputs[1 - side]) : nullptr) {
      return rotation;
    }
  }
  return joinConstants(at, node);
}

Node* joinShifts(Inserter& at, const Node& node, int64_t count) {
  const Node& inner = *node.inputs[0];
  const int64_t bits = bitsOf(node.kind);
  const int64_t innerCount = inner.inputs[1]->immediate & (bits - 1);
  Node* value = inner.inputs[0];
  if (inner.opcode == node.opcode) {
    const bool losesAll = count + innerCount >= bits && node.opcode != Opcode::ShiftRight;
    return losesAll ? at.constant(node.kind, 0) : at.binary(node.opcode, value, std::min(count + innerCount, bits - 1));
  }
  if (count == innerCount && node.opcode == Opcode::ShiftLeft) {
    return at.binary(Opcode::And, value, static_cast<int64_t>(UINT64_MAX << count));
  }
  if (count == innerCount && node.opcode == Opcode::ShiftRightUnsigned && inner.opcode == Opcode::ShiftLeft) {
    return at.binary(Opcode::And, value, static_cast<int64_t>(UINT64_MAX >> (bitsOf(Kind::Long) - bits + count)));
  }
  return nullptr;
}

Node* simplifyShift(Inserter& at, const Node& node) {
  Node* value = node.inputs[0];
  const Node& count = *node.inputs[1];
  const int64_t mask = bitsOf(node.kind) - 1;
  if (count.isWithConstant(Opcode::And) && (count.inputs[1]->immediate & mask) == mask) {
    return at.binary(node.opcode, value, count.inputs[0]);
  }
  if (!count.isConstant()) {
    return nullptr;
  }
  if ((count.immediate & mask) != count.immediate) {
    return at.binary(node.opcode, value, count.immediate & mask);
  }
  return isShift(value->opcode) && value->inputs[1]->isConstant() ? joinShifts(at, node, count.immediate) : nullptr;
}

bool isWidenedInt(const Node& node) {
  return node.opcode == Opcode::Convert && node.kind == Kind::Long && node.inputs[0]->kind == Kind::Int;
}

// The simplest int that agrees with this one in the bits of a narrower type.
Node* withSameLowBits(Node* value, BasicType type) {
  const int64_t lowBits = (int64_t{1} << (sizeOf(type) * CHAR_BIT)) - 1;
  const bool masks = value->isWithConstant(Opcode::And) && (value->inputs[1]->immediate & lowBits) == lowBits;
  const bool narrows =
      value->opcode == Opcode::Convert && value->inputs[0]->kind == Kind::Int && sizeOf(value->type) >= sizeOf(type);
  return masks || narrows ? value->inputs[0] : value;
}

bool isNarrow(BasicType type) {
  return type == BasicType::Byte || type == BasicType::Char || type == BasicType::Short;
}

Node* simplifyConversion(Node& node) {
  Node*& value = node.inputs[0];
  if (node.type == BasicType::Int && isWidenedInt(*value)) {
    return value->inputs[0];
  }
  if (isNarrow(node.type) && value->kind == Kind::Int) {
    value = withSameLowBits(value, node.type);
  }
  return nullptr;
}

// The reciprocal of a power of two is exact.
template <typename Number, typename Bits>
Node* multiplyByReciprocal(Inserter& at, const Node& division) {
  const auto divisor = std::bit_cast<Number>(static_cast<Bits>(division.inputs[1]->immediate));
  int exponent = 0;
  if (2 * std::abs(std::frexp(divisor, &exponent)) != 1 || !std::isnormal(1 / divisor)) {
    return nullptr;
  }
  return at.binary(Opcode::Multiply, division.inputs[0], std::bit_cast<Bits>(1 / divisor));
}

Node* simplifyFloating(Inserter& at, const Node& node) {
  if (!node.isWithConstant(Opcode::Divide)) {
    return nullptr;
  }
  return node.kind == Kind::Float ? multiplyByReciprocal<float, int32_t>(at, node)
                                  : multiplyByReciprocal<double, int64_t>(at, node);
}

void compareInstead(Node& test, Relation relation, const Node& pair) {
  test.relation = relation;
  test.inputs[0] = pair.inputs[0];
  test.inputs[1] = pair.inputs[1];
}

// A test of a choice between two constants is a test of what made the choice.
void lookThroughSelect(Node& test) {
  const Node& select = *test.inputs[0];
  if (!select.inputs[2]->isConstant() || !select.inputs[3]->isConstant()) {
    return;
  }
  const bool onFirst = holds(test.relation, select.inputs[2]->immediate, test.inputs[1]->immediate);
  if (onFirst != holds(test.relation, select.inputs[3]->immediate, test.inputs[1]->immediate)) {
    compareInstead(test, onFirst ? select.relation : negated(select.relation), select);
  }
}

// Whether `rounded` is (value + bias) & -2^k with a bias below 2^k, as a remainder by 2^k subtracts from the value.
bool isRoundedToMultiple(const Node& rounded, const Node& value) {
  if (!rounded.isWithConstant(Opcode::And) || rounded.inputs[0]->opcode != Opcode::Add) {
    return false;
  }
  const Node& sum = *rounded.inputs[0];
  const Node& bias = *sum.inputs[sum.inputs[0] == &value ? 1 : 0];
  if (std::ranges::count(sum.inputs, &value) != 1 || !bias.isWithConstant(Opcode::ShiftRightUnsigned)) {
    return false;
  }
  const int32_t bits = bitsOf(value.kind);
  const int64_t shift = bias.inputs[1]->immediate & (bits - 1);
  return shift != 0 && rounded.inputs[1]->immediate == static_cast<int64_t>(~uint64_t{0} << (bits - shift));
}

void simplifyComparison(Inserter& at, Node& test) {
  Graph& graph = at.graph();
  if (test.inputs[0]->isConstant()) {
    std::swap(test.inputs[0], test.inputs[1]);
    test.relation = mirrored(test.relation);
  }
  const Node& a = *test.inputs[0];
  const Node& b = *test.inputs[1];
  const bool isEquality = test.relation == Relation::Equal || test.relation == Relation::NotEqual;
  const bool isSameAsPair = a.opcode == Opcode::Compare
                                ? !isFloating(a.inputs[0]->kind) && !isUnsigned(test.relation)
                                : isEquality && (a.opcode == Opcode::Subtract || a.opcode == Opcode::Xor);
  if (isSameAsPair && b.isConstant(0)) {
    compareInstead(test, test.relation, a);
  } else if (a.opcode == Opcode::Select && b.isConstant()) {
    lookThroughSelect(test);
  } else if (isWidenedInt(a) && (isWidenedInt(b) || (b.isConstant() && std::in_range<int32_t>(b.immediate)))) {
    test.inputs[0] = a.inputs[0];
    test.inputs[1] = b.isConstant() ? graph.constant(Kind::Int, b.immediate) : b.inputs[0];
  }
  if (isEquality && isRoundedToMultiple(*test.inputs[1], *test.inputs[0])) {
    Node* lowBits = at.binary(Opcode::And, test.inputs[0], ~test.inputs[1]->inputs[1]->immediate);
    test.inputs[0] = lowBits;
    test.inputs[1] = graph.constant(lowBits->kind, 0);
  }
}

Node* simplify(Inserter& at, Node& node) {
  if (Node* folded = fold(at.graph(), node)) {
    return folded;
  }
  if (node.opcode == Opcode::Load || node.opcode == Opcode::Store) {
    foldConstantIndex(at.graph(), node);
  }
  if (isFloating(node.kind)) {
    return simplifyFloating(at, node);
  }
  switch (node.opcode) {
    case Opcode::Add:
      return simplifyAdd(at, node);
    case Opcode::Subtract:
      return simplifySubtract(at, node);
    case Opcode::Multiply:
      return simplifyMultiply(at, node);
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor:
      return simplifyLogic(at, node);
    case Opcode::ShiftLeft:
    case Opcode::ShiftRight:
    case Opcode::ShiftRightUnsigned:
      return simplifyShift(at, node);
    case Opcode::Negate:
      if (node.inputs[0]->isConstant()) {
        return at.constant(node.kind, wrappingNegation(node.inputs[0]->immediate));
      }
      return node.inputs[0]->opcode == Opcode::Negate ? node.inputs[0]->inputs[0] : nullptr;
    case Opcode::Convert:
      return simplifyConversion(node);
    case Opcode::Store:
      if (isNarrow(node.type)) {
        node.inputs[2] = withSameLowBits(node.inputs[2], node.type);
      }
      return nullptr;
    // A Check's inputs go into its exception, so they stay.
    case Opcode::Branch:
    case Opcode::Guard:
    case Opcode::Select:
      if (!isFloating(node.inputs[0]->kind)) {
        simplifyComparison(at, node);
      }
      return nullptr;
    default:
      return nullptr;
  }
}

}  // namespace

void simplifyArithmetic(Graph& graph) {
  for (Block* block : graph.blocks) {
    // What a rule inserts takes the node's place, so it is visited next.
    for (size_t i = 0; i < block->nodes.size();) {
      Node& node = *block->nodes[i];
      Inserter at(graph, *block, i);
      if (node.replacement == nullptr) {
        node.resolveInputs();
        node.replacement = simplify(at, node);
      }
      i += at.position() == i ? 1 : 0;
    }
  }
  graph.applyReplacements();
}

}  // namespace shunt::jit
