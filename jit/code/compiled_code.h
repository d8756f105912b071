#pragma once

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <vector>

#include "jit/codegen/operands.h"
#include "jit/ir/holdings.h"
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

// A call by which a frame leaves its code for the interpreter.
struct Exit {
  uint32_t returnOffset;
  uint32_t firstValueByte;
  const FrameState* resumesAt;
  const FrameState* blamed;
  DeoptReason reason;
};

// The instructions of a node that may fault.
struct RawAccess {
  uint32_t beginOffset;
  uint32_t endOffset;
  Register result;
  const FrameState* state;
};

// What the stub of a call's inline cache knows. It grows until one of its classes is unloaded.
struct Coverage {
  uint32_t entries = 0;
  bool hasFallback = false;

  bool operator==(const Coverage&) const = default;
};

struct CacheStub {
  Coverage coverage;
  uintptr_t begin = 0;
  CallSite* site = nullptr;
};

// What the runtime must know about one compilation's machine code.
struct CompiledCode {
  explicit CompiledCode(const Task& compiled) : task(compiled) {}

  Task task;
  uintptr_t begin = 0;
  int32_t frameSize = 0;
  uint32_t logId = 0;                  // in the site log
  std::vector<Safepoint> safepoints;   // ascending
  std::vector<int32_t> roots;          // from the frame's stack pointer
  std::vector<Exit> exits;             // ascending
  std::vector<uint8_t> exitValues;     // see exit_values.h
  std::vector<RawAccess> rawAccesses;  // ascending
  std::deque<FrameState> states;
  Holdings holdings;

  // What changes while the code runs.
  mutable std::map<const void*, CacheStub> cacheStubs;  // by return address
  mutable std::atomic<bool> hasFailed = false;          // a guess

  // Ends the making of the tables.
  void seal() {
    std::ranges::sort(exits, {}, &Exit::returnOffset);
    safepoints.shrink_to_fit();
    roots.shrink_to_fit();
    exits.shrink_to_fit();
    rawAccesses.shrink_to_fit();
    exitValues.shrink_to_fit();
  }

  const Exit& exitAt(const void* returnAddress) const {
    return *std::ranges::lower_bound(exits, addressOf(returnAddress) - begin, {}, &Exit::returnOffset);
  }

  const Safepoint& safepointAt(const void* returnAddress) const {
    return *std::ranges::lower_bound(safepoints, addressOf(returnAddress) - begin, {}, &Safepoint::returnOffset);
  }
};

// For the options that print what the compiler does.
std::string describe(const FrameState& state);
const char* describe(DeoptReason reason);

}  // namespace shunt::jit
