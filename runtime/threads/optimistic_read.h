#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

namespace shunt {

// Counts the starts and the ends of safepoint operations, so it is odd while objects may be on the move.
inline std::atomic<uint64_t> safepointPhase = 0;

// Lets a thread outside Java read from an object without entering Java. `read` may see any bits, and its result is
// kept only if no safepoint has come between. The heap's memory stays readable wherever an object has once been.
template <typename Read>
auto readOptimistically(Read read) -> decltype(read()) {
  const uint64_t phase = safepointPhase.load(std::memory_order_acquire);
  if (phase % 2 != 0) {
    return std::nullopt;
  }
  const auto result = read();
  std::atomic_thread_fence(std::memory_order_acquire);
  return safepointPhase.load(std::memory_order_relaxed) == phase ? result : std::nullopt;
}

}  // namespace shunt
