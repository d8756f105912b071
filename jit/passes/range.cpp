#include "jit/passes/range.h"

#include <limits>

namespace shunt::jit {
namespace {

using Bound = Range::Bound;

template <typename T>
constexpr Range kRangeOf{std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};

Range product(const Range& a, const Range& b) {
  const auto [least, greatest] =
      std::minmax({a.least * b.least, a.least * b.greatest, a.greatest * b.least, a.greatest * b.greatest});
  return {least, greatest};
}

Range conjunction(const Range& a, const Range& b, const Range& any) {
  Range result = any;
  for (const Range& mask : {a, b}) {
    if (mask.isNonNegative()) {
      result = result & Range{0, mask.greatest};
    }
  }
  return result;
}

Range upToSameBitWidth(const Range& range) {
  return {0, (Bound{1} << std::bit_width(static_cast<uint64_t>(range.greatest))) - 1};
}

Range shifted(const Node& node, const Range& a, const Range& any) {
  const bool keepsSign = node.opcode == Opcode::ShiftRight || a.isNonNegative();
  if (!node.inputs[1]->isConstant()) {
    return node.opcode != Opcode::ShiftLeft && keepsSign ? a | Range{0, 0} : any;
  }
  const int64_t count = node.inputs[1]->immediate & (bitsOf(node.kind) - 1);
  if (node.opcode == Opcode::ShiftLeft) {
    return product(a, {Bound{1} << count, Bound{1} << count});
  }
  return keepsSign ? Range{a.least >> count, a.greatest >> count} : Range{0, (any.greatest - any.least) >> count};
}

Range remainder(const Range& a, const Range& b) {
  const Bound largest = std::max({-b.least, b.greatest, Bound{1}}) - 1;
  return (a | Range{0, 0}) & Range{-largest, largest};
}

Range withoutOverflow(const Node& node, const Range& a, const Range& b, const Range& any) {
  switch (node.opcode) {
    case Opcode::Add:
      return a + b;
    case Opcode::Subtract:
      return a - b;
    case Opcode::Negate:
      return Range{0, 0} - a;
    case Opcode::Multiply:
      return product(a, b);
    case Opcode::Divide:
      return b.isNonNegative() ? a | Range{0, 0} : any;
    case Opcode::Remainder:
      return remainder(a, b);
    case Opcode::And:
      return conjunction(a, b, any);
    case Opcode::Or:
    case Opcode::Xor:
      return (a | b).isNonNegative() ? upToSameBitWidth(a | b) : any;
    case Opcode::ShiftLeft:
    case Opcode::ShiftRight:
    case Opcode::ShiftRightUnsigned:
      return shifted(node, a, any);
    case Opcode::Minimum:
      return {std::min(a.least, b.least), std::min(a.greatest, b.greatest)};
    case Opcode::Maximum:
      return {std::max(a.least, b.least), std::max(a.greatest, b.greatest)};
    case Opcode::Convert:
      return a;
    default:
      return any;
  }
}

}  // namespace

Range Range::of(BasicType type) {
  switch (type) {
    // Unsafe can put any byte into a boolean.
    case BasicType::Boolean:
      return kRangeOf<uint8_t>;
    case BasicType::Byte:
      return kRangeOf<int8_t>;
    case BasicType::Char:
      return kRangeOf<uint16_t>;
    case BasicType::Short:
      return kRangeOf<int16_t>;
    case BasicType::Int:
      return kRangeOf<int32_t>;
    default:
      return kRangeOf<int64_t>;
  }
}

Range inherentRangeOf(const Node& node) {
  switch (node.opcode) {
    case Opcode::Constant:
      return {node.immediate, node.immediate};
    case Opcode::Load:
      return node.isArrayLength() ? Range{0, INT32_MAX} : Range::of(node.type);
    case Opcode::Convert:
      return Range::of(node.type);
    case Opcode::Compare:
      return {-1, 1};
    case Opcode::CountOnes:
    case Opcode::CountLeadingZeros:
    case Opcode::CountTrailingZeros:
      return {0, bitsOf(node.inputs[0]->kind)};
    default:
      return Range::of(node.kind);
  }
}

Range resultRangeOf(const Node& node, const Range& a, const Range& b) {
  const Range any = inherentRangeOf(node);
  const Range exact = withoutOverflow(node, a, b, any);
  return exact.isWithin(any) ? exact : any;
}

}  // namespace shunt::jit
