#pragma once

#include "jit/codegen/operands.h"

namespace shunt::jit {

namespace x64 {
enum Code : uint8_t { Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15 };
inline constexpr uint8_t kXmmCount = 16;

template <typename... Codes>
constexpr auto registers(Codes... codes) {
  return std::array{Register{codes}...};
}
}  // namespace x64

inline constexpr Register kStackPointer{x64::Rsp};
inline constexpr Register kThread{x64::R15};

// These are the ones that division, shifts and compare-and-swap insist on, so no value ever has to make way.
inline constexpr Register kScratchA{x64::Rax};
inline constexpr Register kScratchB{x64::Rdx};
inline constexpr Register kScratchC{x64::Rcx};
inline constexpr Register kFloatingScratch{Register::kFirstFloating + x64::kXmmCount - 1};

inline constexpr auto kArgumentRegisters = x64::registers(x64::Rdi, x64::Rsi, x64::R8, x64::R9, x64::R10, x64::R11);
inline constexpr auto kOtherRegisters = x64::registers(x64::Rbx, x64::Rbp, x64::R12, x64::R13, x64::R14);
inline constexpr RegisterSet kFloatingRegisters =
    setOf(kFloatingScratch) - (RegisterSet{1} << Register::kFirstFloating);

// The System V convention.
inline constexpr auto kNativeArgumentRegisters =
    x64::registers(x64::Rdi, x64::Rsi, x64::Rdx, x64::Rcx, x64::R8, x64::R9);
inline constexpr Register kNativeResultRegister{x64::Rax};
inline constexpr auto kNativeSavedRegisters =
    x64::registers(x64::Rbx, x64::Rbp, x64::R12, x64::R13, x64::R14, x64::R15);

}  // namespace shunt::jit
