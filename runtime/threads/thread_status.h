#pragma once

#include <cstdint>

#include "runtime/threads/thread.h"

// What a java.lang.Thread shows of its thread's waiting. A thread that has none yet shows nothing.
namespace shunt {

// The values of Thread.threadStatus, which are sets of JVMTI's thread state bits.
enum class ThreadStatus : int32_t {
  New = 0,
  Terminated = 0x002,
  Runnable = 0x005,
  Sleeping = 0x0E1,
  Waiting = 0x191,
  TimedWaiting = 0x1A1,
  Parked = 0x291,
  TimedParked = 0x2A1,
  Blocked = 0x401,
};

ThreadStatus statusOf(Object* javaThread);
void setStatus(const Thread& thread, ThreadStatus status);

bool isInterrupted(const Thread& thread);
// Clears the flag, and returns what it was.
bool takeInterrupt(const Thread& thread);

class StatusScope {
 public:
  StatusScope(const Thread& thread, ThreadStatus status) : thread_(thread) { setStatus(thread, status); }
  ~StatusScope() { setStatus(thread_, ThreadStatus::Runnable); }
  StatusScope(const StatusScope&) = delete;
  StatusScope& operator=(const StatusScope&) = delete;

 private:
  const Thread& thread_;
};

}  // namespace shunt
