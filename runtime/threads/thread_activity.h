#pragma once

#include <atomic>
#include <cstdint>
#include <ctime>

namespace shunt {

// How often and how long a thread has stood still for one kind of reason.
struct Stalls {
  std::atomic<int64_t> count = 0;
  std::atomic<int64_t> nanoseconds = 0;  // of those that are over
  std::atomic<int64_t> since = 0;        // 0 unless one is under way and is being timed
};

// What the management beans tell of a thread's past.
struct ThreadActivity {
  // Reading the clock at each stall costs time, so it is off until a program asks for it.
  static inline std::atomic<bool> timesStalls = false;

  static inline std::atomic<uint64_t> bytesOfEndedThreads = 0;

  clockid_t cpuClock = 0;
  uint64_t claimedBytes = 0;  // of the heap; this includes what is still free in the allocation buffer
  Stalls blocked;
  Stalls waiting;
};

}  // namespace shunt
