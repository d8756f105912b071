#include "jit/passes/vectors/lane_arithmetic.h"

#include "jit/codegen/assembler.h"
#include "jit/ir/folding.h"

namespace shunt::jit {
namespace {

using enum Opcode;

bool isFloating(Vector a) {
  return jit::isFloating(kindOf(a.type));
}

int64_t widthOf(BasicType type) {
  return int64_t{sizeOf(type)} * CHAR_BIT;
}

int64_t signBitOf(BasicType type) {
  return INT64_MIN >> (bitsOf(Kind::Long) - widthOf(type));
}

Vector bitsOf(Vector a) {
  return a.as(integerLanesOf(sizeOf(a.type)));
}

}  // namespace

Vector LaneArithmetic::instruction(Opcode opcode, std::initializer_list<Vector> operands, int64_t immediate) {
  const BasicType type = operands.begin()->type;
  return Assembler::supportsVector(opcode, type)
             ? steps_.add({.opcode = opcode, .type = type, .immediate = immediate}, operands)
             : steps_.fail(type);
}

Vector LaneArithmetic::floatingConstant(BasicType type, double value) {
  return steps_.constant(type, bitsOfNumber(kindOf(type), value));
}

Vector LaneArithmetic::unary(Opcode opcode, Vector a) {
  if (Assembler::supportsVector(opcode, a.type)) {
    return instruction(opcode, {a});
  }
  switch (opcode) {
    case Negate:
      return isFloating(a) ? binary(Xor, bitsOf(a), signBitOf(a.type)).as(a.type)
                           : binary(Subtract, steps_.constant(a.type, 0), a);
    case Absolute:
      return isFloating(a) ? binary(And, bitsOf(a), ~signBitOf(a.type)).as(a.type)
                           : binary(Maximum, a, unary(Negate, a));
    case CountOnes:
      return countOnes(a);
    case CountLeadingZeros:
      return countLeadingZeros(a);
    case CountTrailingZeros: {
      const Vector inverted = binary(Xor, a, -1);
      return unary(CountOnes, binary(And, inverted, binary(Add, a, -1)));
    }
    default:
      return steps_.fail(a.type);
  }
}

// Sums of two bits, of four and of eight; then the lowest byte gathers the others.
Vector LaneArithmetic::countOnes(Vector a) {
  constexpr int64_t kEveryOtherBit = 0x5555'5555'5555'5555;
  constexpr int64_t kEveryOtherPair = 0x3333'3333'3333'3333;
  constexpr int64_t kEveryOtherNibble = 0x0F0F'0F0F'0F0F'0F0F;
  const Vector pairs = binary(Subtract, a, binary(And, shift(ShiftRightUnsigned, a, 1), kEveryOtherBit));
  const Vector upperPairs = binary(And, shift(ShiftRightUnsigned, pairs, 2), kEveryOtherPair);
  const Vector nibbles = binary(Add, upperPairs, binary(And, pairs, kEveryOtherPair));
  Vector sums = binary(And, binary(Add, nibbles, shift(ShiftRightUnsigned, nibbles, 4)), kEveryOtherNibble);
  for (int64_t distance = CHAR_BIT; distance < widthOf(a.type); distance *= 2) {
    sums = binary(Add, sums, shift(ShiftRightUnsigned, sums, distance));
  }
  return binary(And, sums, UINT8_MAX);
}

// Only the leading zeros are left when the highest one has spread downwards.
Vector LaneArithmetic::countLeadingZeros(Vector a) {
  for (int64_t distance = 1; distance < widthOf(a.type); distance *= 2) {
    a = binary(Or, a, shift(ShiftRightUnsigned, a, distance));
  }
  return unary(CountOnes, binary(Xor, a, -1));
}

Vector LaneArithmetic::binary(Opcode opcode, Vector a, Vector b) {
  if (Assembler::supportsVector(opcode, a.type)) {
    return instruction(opcode, {a, b});
  }
  switch (opcode) {
    case Minimum:
    case Maximum:
      return isFloating(a) ? floatingExtreme(opcode, a, b)
                           : select(opcode == Maximum ? Relation::Greater : Relation::Less, a, b, a, b);
    case ShiftRight: {
      const Vector signs = blend(Relation::Greater, steps_.constant(a.type, 0), a, steps_.constant(a.type, -1),
                                 steps_.constant(a.type, 0));
      return binary(Xor, binary(ShiftRightUnsigned, binary(Xor, a, signs), b), signs);
    }
    case RotateRight: {
      const Vector lower = binary(ShiftRightUnsigned, a, b);
      return binary(Or, lower, binary(ShiftLeft, a, binary(Subtract, steps_.constant(a.type, widthOf(a.type)), b)));
    }
    default:
      return steps_.fail(a.type);
  }
}

Vector LaneArithmetic::binary(Opcode opcode, Vector a, int64_t b) {
  return isShift(opcode) || opcode == RotateRight ? shift(opcode, a, b) : binary(opcode, a, steps_.constant(a.type, b));
}

Vector LaneArithmetic::shift(Opcode opcode, Vector a, int64_t count) {
  const int64_t width = widthOf(a.type);
  if (count == 0) {
    return a;
  }
  if (count >= width) {
    return opcode == ShiftRight ? shift(opcode, a, width - 1) : steps_.constant(a.type, 0);
  }
  if (Assembler::supportsVector(opcode, a.type)) {
    return instruction(opcode, {a}, count);
  }
  if (opcode == ShiftLeft || opcode == ShiftRightUnsigned) {
    return steps_.fail(a.type);
  }
  const Vector lower = shift(ShiftRightUnsigned, a, count);
  if (opcode == RotateRight) {
    return binary(Or, lower, shift(ShiftLeft, a, width - count));
  }
  const int64_t movedSign = int64_t{1} << (width - 1 - count);
  return binary(Subtract, binary(Xor, lower, movedSign), movedSign);
}

// Equal numbers differ at most in the sign of a zero. Of two NaNs, Math gives the first.
Vector LaneArithmetic::floatingExtreme(Opcode opcode, Vector a, Vector b) {
  const Vector unlessEqual = select(opcode == Maximum ? Relation::Greater : Relation::Less, a, b, a, b);
  const Vector ifEqual = binary(opcode == Maximum ? And : Or, bitsOf(a), bitsOf(b)).as(a.type);
  return select(Relation::Equal, a, a, select(Relation::Equal, a, b, ifEqual, unlessEqual), a);
}

Vector LaneArithmetic::multiplyAdd(Vector a, Vector b, Vector c) {
  return instruction(MultiplyAdd, {a, b, c});
}

Vector LaneArithmetic::convert(Vector a, BasicType to) {
  return isFloating(a) && isInteger(kindOf(to)) ? saturate(a, to) : convertInRange(a, to);
}

// By way of another type where that loses nothing.
Vector LaneArithmetic::convertInRange(Vector a, BasicType to) {
  if (a.type == to) {
    return a;
  }
  if (Assembler::convertsVector(a.type, to)) {
    return steps_.add({.opcode = Convert, .type = a.type, .resultType = to}, {a});
  }
  const uint32_t size = sizeOf(a.type);
  BasicType between = BasicType::Void;
  if (!isFloating(a) && isInteger(kindOf(to))) {
    between = integerLanesOf(sizeOf(to) > size ? size * 2 : size / 2);
  } else if ((a.type == BasicType::Int && to == BasicType::Double) ||
             (a.type == BasicType::Double && to == BasicType::Int)) {
    between = BasicType::Long;
  } else if (a.type == BasicType::Float && to == BasicType::Long) {
    between = BasicType::Double;
  }
  return between == BasicType::Void ? steps_.fail(to) : convertInRange(convertInRange(a, between), to);
}

Vector LaneArithmetic::saturate(Vector a, BasicType to) {
  const Vector number = select(Relation::Equal, a, a, a, steps_.constant(a.type, 0));
  if (sizeOf(to) < sizeOf(a.type)) {
    const Vector capped = binary(AtMost, number, floatingConstant(a.type, INT32_MAX));
    return convertInRange(binary(AtLeast, capped, floatingConstant(a.type, INT32_MIN)), to);
  }
  const Vector inRange = convertInRange(number, to);
  const Vector tooGreat = floatingConstant(a.type, -static_cast<double>(signBitOf(to)));
  return select(Relation::GreaterOrEqual, number, tooGreat, steps_.constant(to, ~signBitOf(to)), inRange);
}

// Brings the relation into a form that the Assembler has.
Vector LaneArithmetic::select(Relation relation, Vector a, Vector b, Vector x, Vector y, bool whenUnordered) {
  if (isUnsigned(relation)) {
    a = binary(Xor, a, signBitOf(a.type));
    b = binary(Xor, b, signBitOf(a.type));
  }
  if (isFloating(a) && whenUnordered) {
    return select(negated(relation), a, b, y, x);
  }
  switch (relation) {
    case Relation::Equal:
      return blend(Relation::Equal, a, b, x, y);
    case Relation::NotEqual:
      return isFloating(a) ? blend(Relation::Greater, a, b, x, blend(Relation::Greater, b, a, x, y))
                           : blend(Relation::Equal, a, b, y, x);
    case Relation::Greater:
    case Relation::Above:
      return blend(Relation::Greater, a, b, x, y);
    case Relation::Less:
    case Relation::Below:
      return blend(Relation::Greater, b, a, x, y);
    case Relation::GreaterOrEqual:
    case Relation::AboveOrEqual:
      return isFloating(a) ? blend(Relation::GreaterOrEqual, a, b, x, y) : blend(Relation::Greater, b, a, y, x);
    case Relation::LessOrEqual:
    case Relation::BelowOrEqual:
      return isFloating(a) ? blend(Relation::GreaterOrEqual, b, a, x, y) : blend(Relation::Greater, a, b, y, x);
    default:
      return steps_.fail(x.type);
  }
}

// The outcome of comparing lanes of another width is brought to that of the result.
Vector LaneArithmetic::blend(Relation relation, Vector a, Vector b, Vector x, Vector y) {
  if (sizeOf(a.type) == sizeOf(x.type)) {
    return steps_.add({.opcode = Select, .type = a.type, .relation = relation}, {a, b, x, y}).as(x.type);
  }
  const BasicType compared = bitsOf(a).type;
  const Vector zero = steps_.constant(compared, 0);
  const Vector outcome = convert(blend(relation, a, b, steps_.constant(compared, -1), zero), bitsOf(x).type);
  return blend(Relation::Equal, outcome, steps_.constant(outcome.type, 0), y, x);
}

}  // namespace shunt::jit
