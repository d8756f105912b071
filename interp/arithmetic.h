#pragma once

#include "interp/exceptions.h"
#include "runtime/bytecode/arithmetic.h"

namespace shunt::interp {

template <typename T, typename In>
SHUNT_ACTION StepHandler move(State& state) {
  return produce(state, In::template read<T, 0>(state));
}

template <Operation Op, typename T>
SHUNT_ACTION T evaluate(T a, T b) {
  if constexpr (Op == Operation::Add) {
    return java::add(a, b);
  } else if constexpr (Op == Operation::Subtract) {
    return java::subtract(a, b);
  } else if constexpr (Op == Operation::Multiply) {
    return java::multiply(a, b);
  } else if constexpr (Op == Operation::Divide) {
    return java::divide(a, b);
  } else if constexpr (Op == Operation::Remainder) {
    return java::remainder(a, b);
  } else if constexpr (Op == Operation::And) {
    return a & b;
  } else if constexpr (Op == Operation::Or) {
    return a | b;
  } else if constexpr (Op == Operation::Xor) {
    return a ^ b;
  } else if constexpr (Op == Operation::ShiftLeft) {
    return java::shiftLeft(a, static_cast<int32_t>(b));
  } else if constexpr (Op == Operation::ShiftRight) {
    return java::shiftRight(a, static_cast<int32_t>(b));
  } else {
    static_assert(Op == Operation::ShiftRightUnsigned);
    return java::shiftRightUnsigned(a, static_cast<int32_t>(b));
  }
}

// A long's shift count is read as a long too: only its lowest bits matter.
template <Operation Op, typename T, typename In>
SHUNT_ACTION StepHandler compute(State& state) {
  const T b = In::template read<T, 1>(state);
  if constexpr (std::integral<T> && (Op == Operation::Divide || Op == Operation::Remainder)) {
    if (b == 0) [[unlikely]] {
      return slowPath<failDivision>;
    }
  }
  return produce(state, evaluate<Op>(In::template read<T, 0>(state), b));
}

template <typename To, typename T, typename In>
SHUNT_ACTION StepHandler convert(State& state) {
  return produce(state, java::convert<To>(In::template read<T, 0>(state)));
}

StepHandler moveHandler(Kind kind, const Sources& sources);
// From Add to Compare. `operandKind` is the first operand's.
StepHandler arithmeticHandler(const Instruction& instruction, Kind operandKind, const Sources& sources);

}  // namespace shunt::interp
