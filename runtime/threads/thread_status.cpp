#include "runtime/threads/thread_status.h"

#include "runtime/model/known.h"

namespace shunt {
namespace {

constinit KnownField threadStatus{"java/lang/Thread", "threadStatus", "I"};
constinit KnownField threadInterrupted{"java/lang/Thread", "interrupted", "Z"};

}  // namespace

ThreadStatus statusOf(Object* javaThread) {
  return std::atomic_ref(threadStatus.of<ThreadStatus>(javaThread)).load(std::memory_order_acquire);
}

void setStatus(const Thread& thread, ThreadStatus status) {
  if (Object* javaThread = thread.javaThread()) {
    std::atomic_ref(threadStatus.of<ThreadStatus>(javaThread)).store(status, std::memory_order_release);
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
