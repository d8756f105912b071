#pragma once

#include <atomic>
#include <cstdint>

namespace shunt {

// A moment of the monotonic clock, or of the wall clock, or never.
struct Deadline {
  static constexpr int64_t kNever = INT64_MAX;

  static Deadline afterNanoseconds(int64_t nanoseconds);
  static Deadline afterMilliseconds(int64_t milliseconds);
  static Deadline atEpochMilliseconds(int64_t milliseconds);

  int64_t nanoseconds = kNever;
  bool isWallClock = false;
};

// A permit that any thread may give and one thread takes. Permits do not add up.
class Event {
 public:
  void signal();
  bool tryTake();
  // Takes the permit, blocking until there is one. False if the deadline came first.
  bool await(Deadline deadline = {});

 private:
  enum State : uint32_t { Empty, Signalled, Awaited };

  std::atomic<uint32_t> state_ = Empty;
};

// Tells the CPU that this is a spin loop.
inline void relaxCpu() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#else
  __builtin_arm_isb(0xF);
#endif
}

}  // namespace shunt
