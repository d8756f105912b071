#include "jit/passes/vectors/loop_lanes.h"

#include "jit/codegen/assembler.h"

namespace shunt::jit {
namespace {

constexpr int kMaxRangeDepth = 6;

BasicType lanesFor(BasicType type) {
  return isFloating(kindOf(type)) ? type : integerLanesOf(sizeOf(type));
}

bool isConversionOf(const Node& node, Kind from) {
  return node.opcode == Opcode::Convert && node.inputs[0]->kind == from;
}

// The intrinsic of Math.abs gives the greater of an integer and its negation.
bool isAbsolute(const Node& node) {
  return node.opcode == Opcode::Maximum && isInteger(node.kind) && node.inputs[1]->opcode == Opcode::Negate &&
         node.inputs[1]->inputs[0] == node.inputs[0];
}

}  // namespace

void LoopLanes::addAccess(Node& access) {
  if (access.opcode == Opcode::Load) {
    loaded_[&access] = steps_.load(lanesFor(access.type), access);
  } else {
    steps_.store(access, of(*access.inputs[2], lanesFor(access.type)));
  }
}

Vector LoopLanes::of(Node& value, BasicType type) {
  if (steps_.hasFailed() || value.kind == Kind::Reference) {
    return steps_.fail(type);
  }
  const std::pair key(&value, type);
  if (!vectors_.contains(key)) {
    const Vector vector = translate(value, type);
    vectors_[key] = vector;
  }
  return vectors_[key];
}

Vector LoopLanes::translate(Node& value, BasicType type) {
  if (loop_.isInvariant(value)) {
    return steps_.invariant(type, value);
  }
  switch (value.opcode) {
    case Opcode::Load:
      return loaded_.contains(&value) ? resize(loaded_[&value], value.type, type) : steps_.fail(type);
    case Opcode::Phi:
      return ofPhi(value, type);
    case Opcode::Copy:
      return compute_.convert(of(*value.inputs[0]).as(typeOf(value.kind)), type);
    case Opcode::Convert:
      return ofConversion(value, type);
    case Opcode::Select: {
      const Vector x = of(*value.inputs[2], type);
      return choose(value, x, of(*value.inputs[3], type));
    }
    case Opcode::Compare:
      return ofCompare(value, type);
    case Opcode::CountOnes:
    case Opcode::CountLeadingZeros:
    case Opcode::CountTrailingZeros:
      return compute_.convert(compute_.unary(value.opcode, of(*value.inputs[0])), type);
    default:
      break;
  }
  BasicType working = type;
  while (working != typeOf(value.kind) && !worksIn(value, working)) {
    working = integerLanesOf(2 * sizeOf(working));
  }
  return compute_.convert(ofOperation(value, working), type);
}

// The lanes hold whole values of the type `meaning`.
Vector LoopLanes::resize(Vector vector, BasicType meaning, BasicType to) {
  const Vector resized = compute_.convert(vector, to);
  const bool isUnsigned = meaning == BasicType::Char || meaning == BasicType::Boolean;
  return isUnsigned && sizeOf(to) > sizeOf(meaning)
             ? compute_.binary(Opcode::And, resized, static_cast<int64_t>(Range::of(meaning).greatest))
             : resized;
}

Vector LoopLanes::ofPhi(Node& phi, BasicType type) {
  if (phi.block != loop_.header) {
    Node* choice = flatten(phi);
    return choice != nullptr ? of(*choice, type) : steps_.fail(type);
  }
  Node* slope = induction_.slopeOf(&phi);
  if (slope == nullptr) {
    return steps_.fail(type);
  }
  const auto scaled = [&](VectorStep::Action action) {
    const Vector elements = steps_.add({.action = action, .type = BasicType::Int});
    const Vector perIteration = of(*slope);
    const Vector perElement = direction_ > 0 ? perIteration : compute_.unary(Opcode::Negate, perIteration);
    return slope->isConstant(direction_) ? elements : compute_.binary(Opcode::Multiply, elements, perElement);
  };
  const Vector start = of(*phi.inputs[loop_.entryEdge()]);
  const Vector first = compute_.binary(Opcode::Add, start, scaled(VectorStep::Action::LaneNumbers));
  return compute_.convert(compute_.binary(Opcode::Add, first, scaled(VectorStep::Action::Position)), type);
}

Vector LoopLanes::ofConversion(const Node& node, BasicType type) {
  Node& input = *node.inputs[0];
  // Rounding the root twice does no harm, since a double has more than twice the digits of a float.
  if (node.kind == Kind::Float && input.opcode == Opcode::SquareRoot && isConversionOf(*input.inputs[0], Kind::Float)) {
    return compute_.unary(Opcode::SquareRoot, of(*input.inputs[0]->inputs[0]));
  }
  if (isFloating(node.kind) || isFloating(input.kind)) {
    return compute_.convert(compute_.convert(of(input), typeOf(node.kind)), type);
  }
  const BasicType kept = sizeOf(node.type) < sizeOf(typeOf(input.kind)) ? node.type : typeOf(input.kind);
  return sizeOf(type) <= sizeOf(kept) ? of(input, type) : resize(of(input, lanesFor(kept)), kept, type);
}

// Whether lanes that are narrower than the node's kind give its low bits.
bool LoopLanes::worksIn(const Node& node, BasicType type) {
  const bool canShift = isShift(node.opcode) && Assembler::supportsVector(node.opcode, type) &&
                        (node.inputs[1]->isConstant() || Assembler::shiftsByVector(type));
  switch (node.opcode) {
    case Opcode::Add:
    case Opcode::Subtract:
    case Opcode::Negate:
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor:
      return true;
    case Opcode::Multiply:
      return Assembler::supportsVector(node.opcode, type);
    case Opcode::ShiftLeft:
      return canShift;
    case Opcode::ShiftRight:
      return canShift && (fitsSigned(*node.inputs[0], type) || fitsUnsigned(*node.inputs[0], type));
    case Opcode::ShiftRightUnsigned:
      return canShift && fitsUnsigned(*node.inputs[0], type);
    case Opcode::Minimum:
    case Opcode::Maximum:
      return fitsSigned(*node.inputs[0], type) && (isAbsolute(node) || fitsSigned(*node.inputs[1], type));
    default:
      return false;
  }
}

Vector LoopLanes::ofOperation(const Node& node, BasicType type) {
  if (isShift(node.opcode) || node.opcode == Opcode::RotateRight) {
    return ofShift(node, type);
  }
  if (node.inputs.empty()) {
    return steps_.fail(type);
  }
  const Vector a = of(*node.inputs[0], type);
  if (node.inputs.size() == 1 || isAbsolute(node)) {
    return compute_.unary(isAbsolute(node) ? Opcode::Absolute : node.opcode, a);
  }
  const Vector b = of(*node.inputs[1], type);
  return node.opcode == Opcode::MultiplyAdd ? compute_.multiplyAdd(a, b, of(*node.inputs[2], type))
                                            : compute_.binary(node.opcode, a, b);
}

Vector LoopLanes::ofShift(const Node& node, BasicType type) {
  const bool shiftsInZeros = node.opcode == Opcode::ShiftRight && rangeOf(*node.inputs[0]).isNonNegative();
  const Opcode opcode = shiftsInZeros ? Opcode::ShiftRightUnsigned : node.opcode;
  const int64_t mask = bitsOf(node.kind) - 1;
  const Vector a = of(*node.inputs[0], type);
  Node& count = *node.inputs[1];
  if (count.isConstant()) {
    return compute_.binary(opcode, a, count.immediate & mask);
  }
  const Vector counts = compute_.binary(Opcode::And, of(count, type == BasicType::Long ? BasicType::Int : type), mask);
  return compute_.binary(opcode, a, compute_.convert(counts, type));
}

Vector LoopLanes::ofCompare(const Node& node, BasicType type) {
  const Vector a = of(*node.inputs[0]);
  const Vector b = of(*node.inputs[1]);
  const Vector zero = steps_.constant(type, 0);
  const Vector unlessLess =
      compute_.select(Relation::Greater, a, b, steps_.constant(type, 1), zero, node.whenUnordered);
  return compute_.select(Relation::Less, a, b, steps_.constant(type, -1), unlessLess, !node.whenUnordered);
}

// Lanes as narrow as the result's are compared if they hold both values whole.
Vector LoopLanes::choose(const Node& select, Vector x, Vector y) {
  Node& a = *select.inputs[0];
  Node& b = *select.inputs[1];
  BasicType type = typeOf(a.kind);
  while (isInteger(a.kind) && sizeOf(type) > sizeOf(x.type)) {
    const BasicType half = integerLanesOf(sizeOf(type) / 2);
    if (!fitsSigned(a, half) || !fitsSigned(b, half)) {
      break;
    }
    type = half;
  }
  const Vector first = of(a, type);
  const Vector second = of(b, type);
  return steps_.hasFailed() ? x : compute_.select(select.relation, first, second, x, y, select.whenUnordered);
}

bool LoopLanes::fitsSigned(const Node& value, BasicType type) {
  return rangeOf(value).isWithin(Range::of(type));
}

bool LoopLanes::fitsUnsigned(const Node& value, BasicType type) {
  const Range ofSigned = Range::of(type);
  return rangeOf(value).isWithin({0, ofSigned.greatest - ofSigned.least});
}

Range LoopLanes::rangeOf(const Node& value, int depth) {
  const bool isOperation = value.opcode != Opcode::Phi && value.has(kPure) && !value.inputs.empty() &&
                           value.inputs.size() <= 2 && isInteger(value.inputs[0]->kind);
  if (!isOperation || depth == kMaxRangeDepth) {
    return inherentRangeOf(value);
  }
  return resultRangeOf(value, rangeOf(*value.inputs.front(), depth + 1), rangeOf(*value.inputs.back(), depth + 1));
}

Node* LoopLanes::flatten(const Node& phi) {
  return flattenFrom(phi.block == loop_.header ? *loop_.lastCommon : *phi.block->dominator, phi);
}

// Null for a block from which this iteration cannot come to the phi.
Node* LoopLanes::flattenFrom(const Block& block, const Node& phi) {
  std::vector<Node*> values;
  for (const Block* successor : block.successors) {
    Node* value = nullptr;
    if (successor == phi.block) {
      value = phi.inputs[successor->indexOfPredecessor(block)];
    } else if (successor != loop_.header && loop_.contains(*successor)) {
      value = flattenFrom(*successor, phi);
    }
    if (value != nullptr) {
      values.push_back(value);
    }
  }
  if (values.size() < 2 || values[0] == values[1]) {
    return values.empty() ? nullptr : values[0];
  }
  const Node& branch = block.last();
  Node& select =
      *graph_.newNode(Opcode::Select, phi.kind, std::array{branch.inputs[0], branch.inputs[1], values[0], values[1]});
  select.relation = branch.relation;
  select.whenUnordered = branch.whenUnordered;
  select.block = branch.block;
  return &select;
}

}  // namespace shunt::jit
