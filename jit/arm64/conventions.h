#pragma once

#include "jit/codegen/operands.h"

// x15 to x17 are the Assembler's own. x18, x29 and v8 to v15 are left alone, and x30 holds only return addresses.
namespace shunt::jit {

namespace arm64 {
template <typename... Numbers>
constexpr auto registers(Numbers... numbers) {
  return std::array{Register{static_cast<uint8_t>(numbers)}...};
}

constexpr Register vectorRegister(uint8_t number) {
  return {static_cast<uint8_t>(Register::kFirstFloating + number)};
}

constexpr RegisterSet vectorRegisters(uint8_t first, uint8_t end) {
  return setOf(vectorRegister(end)) - setOf(vectorRegister(first));
}
}  // namespace arm64

inline constexpr Register kStackPointer{31};
inline constexpr Register kThread{28};

inline constexpr Register kScratchA{8};
inline constexpr Register kScratchB{9};
inline constexpr Register kScratchC{10};
inline constexpr Register kFloatingScratch = arm64::vectorRegister(31);

inline constexpr auto kArgumentRegisters = arm64::registers(0, 1, 2, 3, 4, 5, 6, 7);
inline constexpr auto kOtherRegisters = arm64::registers(11, 12, 13, 14, 19, 20, 21, 22, 23, 24, 25, 26, 27);
inline constexpr RegisterSet kFloatingRegisters = arm64::vectorRegisters(0, 8) | arm64::vectorRegisters(16, 31);

// AAPCS64.
inline constexpr auto kNativeArgumentRegisters = kArgumentRegisters;
inline constexpr Register kNativeResultRegister{0};
inline constexpr auto kNativeSavedRegisters = arm64::registers(19, 20, 21, 22, 23, 24, 25, 26, 27, 28);

}  // namespace shunt::jit
