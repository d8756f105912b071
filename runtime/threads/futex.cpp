#include "runtime/threads/futex.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <ctime>

namespace shunt {

bool futexWait(std::atomic<uint32_t>& word, uint32_t value, Deadline deadline) {
  constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;
  const timespec moment{.tv_sec = deadline.nanoseconds / kNanosecondsPerSecond,
                        .tv_nsec = deadline.nanoseconds % kNanosecondsPerSecond};
  const timespec* timeout = deadline.nanoseconds == Deadline::kNever ? nullptr : &moment;
  const int operation = FUTEX_WAIT_BITSET_PRIVATE | (deadline.isWallClock ? FUTEX_CLOCK_REALTIME : 0);
  const long result = syscall(SYS_futex, &word, operation, value, timeout, nullptr, FUTEX_BITSET_MATCH_ANY);
  return result == 0 || errno != ETIMEDOUT;
}

void futexWakeOne(std::atomic<uint32_t>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1);
}

void futexWakeAll(std::atomic<uint32_t>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

}  // namespace shunt
