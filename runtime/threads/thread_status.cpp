#include "runtime/threads/thread_status.h"

#include "runtime/model/known.h"
#include "runtime/support/uptime.h"

namespace shunt {
namespace {

constinit KnownField threadStatus{"java/lang/Thread", "threadStatus", "I"};
constinit KnownField threadInterrupted{"java/lang/Thread", "interrupted", "Z"};

Stalls* stallsOf(const Thread& thread, ThreadStatus status) {
  constexpr int32_t kWaitingBit = 0x80;
  if (status == ThreadStatus::Blocked) {
    return &thread.activity.blocked;
  }
  return (static_cast<int32_t>(status) & kWaitingBit) != 0 ? &thread.activity.waiting : nullptr;
}

void noteChange(Stalls* ended, Stalls* begun) {
  if (const int64_t since = ended == nullptr ? 0 : ended->since.exchange(0); since != 0) {
    ended->nanoseconds += uptime().count() - since;
  }
  if (begun != nullptr) {
    begun->count++;
    if (ThreadActivity::timesStalls) {
      begun->since = uptime().count();
    }
  }
}

}  // namespace

ThreadStatus statusOf(Object* javaThread) {
  return std::atomic_ref(threadStatus.of<ThreadStatus>(javaThread)).load(std::memory_order_acquire);
}

void setStatus(const Thread& thread, ThreadStatus status) {
  if (Object* javaThread = thread.javaThread()) {
    const ThreadStatus previous = std::atomic_ref(threadStatus.of<ThreadStatus>(javaThread)).exchange(status);
    if (previous != status) {
      noteChange(stallsOf(thread, previous), stallsOf(thread, status));
    }
  }
}

bool isInterrupted(const Thread& thread) {
  Object* javaThread = thread.javaThread();
  return javaThread != nullptr && std::atomic_ref(threadInterrupted.of<bool>(javaThread)).load();
}

bool takeInterrupt(const Thread& thread) {
  return isInterrupted(thread) && std::atomic_ref(threadInterrupted.of<bool>(thread.javaThread())).exchange(false);
}

}  // namespace shunt
