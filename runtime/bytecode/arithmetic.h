#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

// Java's arithmetic where it differs from C++'s, for the interpreter, constant folding and compiled code's helpers.
namespace shunt::java {

// Integers wrap around, so they are computed without a sign.
template <typename T>
constexpr auto wrapping(T value) {
  if constexpr (std::integral<T>) {
    return static_cast<std::make_unsigned_t<T>>(value);
  } else {
    return value;
  }
}

template <typename T>
constexpr T add(T a, T b) {
  return static_cast<T>(wrapping(a) + wrapping(b));
}

template <typename T>
constexpr T subtract(T a, T b) {
  return static_cast<T>(wrapping(a) - wrapping(b));
}

template <typename T>
constexpr T multiply(T a, T b) {
  return static_cast<T>(wrapping(a) * wrapping(b));
}

template <typename T>
constexpr T negate(T a) {
  return static_cast<T>(-wrapping(a));
}

// An integer divisor is not zero.
template <typename T>
constexpr T divide(T a, T b) {
  if constexpr (std::integral<T>) {
    return b == -1 ? negate(a) : a / b;
  } else {
    return a / b;
  }
}

template <typename T>
T remainder(T a, T b) {
  if constexpr (std::integral<T>) {
    return b == -1 ? 0 : a % b;
  } else {
    return std::fmod(a, b);
  }
}

template <std::integral T>
inline constexpr int32_t kShiftMask = std::numeric_limits<T>::digits;

template <std::integral T>
constexpr T shiftLeft(T a, int32_t count) {
  return static_cast<T>(wrapping(a) << (count & kShiftMask<T>));
}

template <std::integral T>
constexpr T shiftRight(T a, int32_t count) {
  return a >> (count & kShiftMask<T>);
}

template <std::integral T>
constexpr T shiftRightUnsigned(T a, int32_t count) {
  return static_cast<T>(wrapping(a) >> (count & kShiftMask<T>));
}

// From floating point to an integer, NaN becomes zero and the rest saturates. An int's lowest bit is its boolean.
template <typename To, typename From>
constexpr To convert(From value) {
  if constexpr (std::same_as<To, bool>) {
    return (value & 1) != 0;
  } else if constexpr (std::floating_point<From> && std::integral<To>) {
    constexpr To kLeast = std::numeric_limits<To>::min();
    constexpr auto kBound = -static_cast<From>(kLeast);
    if (value > -kBound && value < kBound) {
      return static_cast<To>(value);
    }
    if (value > 0) {
      return std::numeric_limits<To>::max();
    }
    return value < 0 ? kLeast : 0;
  } else {
    return static_cast<To>(value);
  }
}

template <typename T>
constexpr int32_t compare(T a, T b, int32_t whenUnordered) {
  if (a < b) {
    return -1;
  }
  if (a > b) {
    return 1;
  }
  return a == b ? 0 : whenUnordered;
}

}  // namespace shunt::java
