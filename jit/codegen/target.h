#pragma once

#include <bit>

#ifdef __aarch64__
#include "jit/arm64/conventions.h"
#else
#include "jit/x64/conventions.h"
#endif

// The calling convention, in terms of the registers that the CPU's folder names.
//
// Arguments of every kind go by position into kArgumentRegisters, and the rest onto the stack, so a stub can pass on a
// call without knowing its signature. The callee's Method is in kMethodRegister. A call destroys all registers but
// kThread and kStackPointer.
//
//   | the caller's stack arguments |  <- stack pointer + frame size
//   | return address               |
//   | spill slots                  |
//   | outgoing stack arguments     |  <- stack pointer
//   | return address               |
//   | allocated registers          |     while a RuntimeFunction runs
namespace shunt::jit {

inline constexpr Register kMethodRegister = kScratchA;
inline constexpr Register kResultRegister = kScratchA;

// C passes floating-point values from the first such register on, and returns them there.
constexpr Register nativeFloatingRegister(size_t index) {
  return {static_cast<uint8_t>(Register::kFirstFloating + index)};
}

inline constexpr RegisterSet kGeneralRegisters = setOf(kArgumentRegisters) | setOf(kOtherRegisters);
inline constexpr RegisterSet kAllocatedRegisters = kGeneralRegisters | kFloatingRegisters;

inline constexpr int32_t kWordSize = sizeof(Slot);
inline constexpr int32_t kStackAlignment = 16;

// With the return address.
constexpr int32_t frameSizeFor(size_t words) {
  return alignUp(static_cast<int32_t>(words + 1) * kWordSize, kStackAlignment);
}

inline constexpr int32_t kSavingFrameSize = frameSizeFor(std::popcount(kAllocatedRegisters));

// From the stack pointer of the frame that has called a RuntimeFunction.
constexpr int32_t savedRegisterOffset(Register reg) {
  return -kWordSize * (2 + std::popcount(kAllocatedRegisters & (setOf(reg) - 1)));
}

inline Register firstOf(RegisterSet set) {
  return {static_cast<uint8_t>(std::countr_zero(set))};
}

}  // namespace shunt::jit
