#pragma once

#include <array>
#include <cstdint>

#include "runtime/model/method.h"

namespace shunt::jit {

// General registers are numbered from 0, floating-point ones from kFirstFloating. A general register that holds an int
// or a reference has zeros in its upper half.
struct Register {
  static constexpr uint8_t kFirstFloating = 32;
  static constexpr uint8_t kCount = 64;

  uint8_t code = kCount;

  constexpr bool exists() const { return code != kCount; }
  constexpr bool isFloating() const { return code >= kFirstFloating; }
  constexpr bool operator==(const Register&) const = default;
};

using RegisterSet = uint64_t;

constexpr RegisterSet setOf(Register reg) {
  return reg.exists() ? RegisterSet{1} << reg.code : 0;
}

template <size_t Count>
constexpr RegisterSet setOf(const std::array<Register, Count>& registers) {
  RegisterSet set = 0;
  for (const Register reg : registers) {
    set |= setOf(reg);
  }
  return set;
}

// A register, or else an immediate.
struct Source {
  Source(Register from) : reg(from) {}       // NOLINT(google-explicit-constructor)
  Source(int64_t bits) : immediate(bits) {}  // NOLINT(google-explicit-constructor)

  Register reg;
  int64_t immediate = 0;
};

// base + (index << shift) + offset. Both registers are optional.
struct Address {
  Register base{};
  Register index{};
  uint8_t shift = 0;
  int32_t offset = 0;
};

inline Address at(Register base, size_t offset) {
  return {.base = base, .offset = static_cast<int32_t>(offset)};
}

// In the object that a reference leads to.
inline Address inObject(Register reference, size_t offset) {
  return {.index = reference, .shift = kRefShift, .offset = static_cast<int32_t>(offset)};
}

struct Label {
  uint32_t id;
};

// Code outside what is being assembled: at an address, or wherever a method's entry is from time to time.
struct CodeTarget {
  uintptr_t address = 0;
  Method* method = nullptr;
  bool mayChange = method != nullptr;
};

}  // namespace shunt::jit
