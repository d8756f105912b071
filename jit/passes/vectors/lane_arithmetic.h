#pragma once

#include "jit/passes/vectors/vector_steps.h"

namespace shunt::jit {

// The integer lanes of so many bytes.
constexpr BasicType integerLanesOf(uint32_t size) {
  constexpr std::array kTypes{BasicType::Byte, BasicType::Short, BasicType::Int, BasicType::Long};
  return kTypes[std::countr_zero(size)];
}

// Java's operations on vectors. What this CPU has no instruction for is composed of others, or else fails.
class LaneArithmetic {
 public:
  explicit LaneArithmetic(VectorSteps& steps) : steps_(steps) {}

  // A count of bits is as wide as what it counts.
  Vector unary(Opcode opcode, Vector a);
  // The count of a shift is not negative, and is not taken modulo the width of a lane.
  Vector binary(Opcode opcode, Vector a, Vector b);
  Vector binary(Opcode opcode, Vector a, int64_t b);
  Vector multiplyAdd(Vector a, Vector b, Vector c);
  // Integer lanes count as signed.
  Vector convert(Vector a, BasicType to);
  Vector select(Relation relation, Vector a, Vector b, Vector x, Vector y, bool whenUnordered = false);

 private:
  Vector instruction(Opcode opcode, std::initializer_list<Vector> operands, int64_t immediate = 0);
  Vector shift(Opcode opcode, Vector a, int64_t count);
  Vector floatingConstant(BasicType type, double value);
  Vector floatingExtreme(Opcode opcode, Vector a, Vector b);
  Vector countOnes(Vector a);
  Vector countLeadingZeros(Vector a);
  Vector convertInRange(Vector a, BasicType to);
  Vector saturate(Vector a, BasicType to);
  Vector blend(Relation relation, Vector a, Vector b, Vector x, Vector y);

  VectorSteps& steps_;
};

}  // namespace shunt::jit
