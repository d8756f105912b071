#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "jit/ir/node.h"
#include "jit/task.h"

namespace shunt::jit {

// A call out of compiled code, during which its frame may be inspected or unwound.
struct Safepoint {
  static constexpr uint32_t kNoLanding = 0;

  uint32_t returnOffset;
  uint32_t landingOffset = kNoLanding;  // where an exception goes on in this frame
  uint32_t firstRoot;
  uint32_t rootCount;
  const FrameState* state;
};

// What the runtime must know about one compilation's machine code.
struct CompiledCode {
  explicit CompiledCode(const Task& compiled) : task(compiled) {}

  Task task;
  uintptr_t begin = 0;
  int32_t frameSize = 0;
  std::vector<Safepoint> safepoints;  // ascending
  std::vector<int32_t> roots;         // from the frame's stack pointer
  std::deque<FrameState> states;

  const Safepoint& safepointAt(const void* returnAddress) const {
    return *std::ranges::lower_bound(safepoints, addressOf(returnAddress) - begin, {}, &Safepoint::returnOffset);
  }
};

}  // namespace shunt::jit
