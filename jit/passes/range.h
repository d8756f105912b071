#pragma once

#include <algorithm>

#include "jit/ir/node.h"

namespace shunt::jit {

// The signed values that an int or a long may have. The bounds are wide enough for arithmetic without overflow.
struct Range {
  using Bound = __int128_t;

  Bound least;
  Bound greatest;

  static Range of(BasicType type);
  static Range of(Kind kind) { return of(typeOf(kind)); }

  bool isNonNegative() const { return least >= 0; }
  bool isWithin(const Range& other) const { return least >= other.least && greatest <= other.greatest; }
  Range operator+(const Range& other) const { return {least + other.least, greatest + other.greatest}; }
  Range operator-(const Range& other) const { return {least - other.greatest, greatest - other.least}; }
  Range operator|(const Range& other) const {
    return {std::min(least, other.least), std::max(greatest, other.greatest)};
  }
  Range operator&(const Range& other) const {
    return {std::max(least, other.least), std::min(greatest, other.greatest)};
  }
};

// What holds of an integer node whatever its inputs are.
Range inherentRangeOf(const Node& node);

// The range of an operation on integers, given those of its one or two inputs.
Range resultRangeOf(const Node& node, const Range& a, const Range& b);

}  // namespace shunt::jit
