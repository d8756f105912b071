#include "runtime/threads/event.h"

#include <algorithm>
#include <chrono>

#include "runtime/threads/futex.h"

namespace shunt {
namespace {

int64_t toNanoseconds(int64_t milliseconds) {
  constexpr int64_t kScale = 1'000'000;
  return milliseconds > Deadline::kNever / kScale ? Deadline::kNever : std::max<int64_t>(milliseconds, 0) * kScale;
}

}  // namespace

Deadline Deadline::afterNanoseconds(int64_t nanoseconds) {
  const int64_t now = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  return {.nanoseconds = now + std::clamp<int64_t>(nanoseconds, 0, kNever - now)};
}

Deadline Deadline::afterMilliseconds(int64_t milliseconds) {
  return afterNanoseconds(toNanoseconds(milliseconds));
}

Deadline Deadline::atEpochMilliseconds(int64_t milliseconds) {
  return {.nanoseconds = toNanoseconds(milliseconds), .isWallClock = true};
}

void Event::signal() {
  if (state_.exchange(Signalled) == Awaited) {
    futexWakeOne(state_);
  }
}

bool Event::tryTake() {
  return state_.exchange(Empty) == Signalled;
}

bool Event::await(Deadline deadline) {
  while (state_.exchange(Awaited) != Signalled) {
    if (!futexWait(state_, Awaited, deadline)) {
      return tryTake();
    }
  }
  // An exchange, so that what preceded a second signal in the meantime is seen too.
  state_.exchange(Empty);
  return true;
}

}  // namespace shunt
