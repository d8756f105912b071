#pragma once

#include <cstdint>
#include <span>

#include "interp/operands.h"

// Where steps live: kInterpretedCodeRange, which holds no metadata and can be rebuilt from register code.
namespace shunt::interp {

// What the steps of one method share.
struct Body {
  const RegisterCode* code;
  std::span<Step> steps;
  std::span<uint32_t> handlerSteps;  // the address of the first step of each of code->handlers
};

// What only slow paths need to know of a step. It lies in a parallel table, out of the data cache's way.
struct Origin {
  uint32_t bodyAddress;  // 0 for the steps that belong to no method
  uint32_t index;        // of the instruction
  Sources sources;
  // The step's row and column in the table of fused handlers; 0 if it has none.
  Published<uint8_t> fusionRow{};
  Published<uint8_t> fusionColumn{};

  const Body& body() const { return *pointerAt<Body>(bodyAddress); }
  const RegisterCode& code() const { return *body().code; }
  const Instruction& instruction() const { return code().instructions[index]; }
};

// The steps that belong to no method come first, in this order.
enum class SharedStep : uint8_t {
  Prepare,     // the entry of a method that has not run yet, at offset 0
  CallNative,  // the entry of every native method
  Entry,       // stands as the caller of a segment's oldest frame
  Exit,        // and so is where that frame returns to
  Count,
};

inline Step* sharedStep(SharedStep which) {
  return pointerAt<Step>(kInterpretedCodeRange.begin) + static_cast<size_t>(which);
}

inline Step* entryOf(const Method& method) {
  return pointerAt<Step>(kInterpretedCodeRange.begin + method.interpretedEntry.get());
}

inline void setEntry(Method& method, const Step* entry) {
  method.interpretedEntry.set(lowAddressOf(entry) - kInterpretedCodeRange.begin);
}

inline constexpr size_t kMaxSteps = size_t{8} << 20;

inline Origin& originOf(const Step* step) {
  const Step* first = sharedStep(SharedStep::Prepare);
  return pointerAt<Origin>(addressOf(first + kMaxSteps))[step - first];
}

void reserveStepSpace();

// Whether this method may be lowered. There is a reserve beyond that, for deoptimization, which cannot be refused.
bool hasRoomForSteps(const Method& method);

// Both give zeroed memory that lasts until the code's class is unloaded. Any thread may call them.
std::span<Step> allocateSteps(const RegisterCode& code, size_t count);

template <typename T>
std::span<T> allocateStepData(const RegisterCode& code, size_t count) {
  const std::span room = allocateSteps(code, alignUp(count * sizeof(T), sizeof(Step)) / sizeof(Step));
  return {reinterpret_cast<T*>(room.data()), count};
}

}  // namespace shunt::interp
