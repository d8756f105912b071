#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <vector>

#include "runtime/threads/thread.h"

namespace shunt {

// A thread in Object.wait. It lives on that thread's stack, and others touch it only while they own the monitor.
struct Waiter {
  Thread* thread;
  bool isNotified = false;
  std::atomic<bool> isWoken = false;
};

// The lock of an object whose mark word says kInflated. A collection frees it if it is unlocked and has no visitors.
struct Monitor {
  enum LockWord : uint32_t { Free, Held, HeldWithSleepers };

  Ref object = Ref::Null;
  std::atomic<uint32_t> lockWord = Free;
  // 0 while it is free, and while its owner still has the object on its lock stack instead.
  std::atomic<uint32_t> ownerId = 0;
  // The threads that need it across a safepoint: those that are entering or waiting.
  std::atomic<uint32_t> visitors = 0;

  // The owner's alone.
  uint64_t depth = 0;
  std::list<Waiter*> waiting;
  std::list<Waiter*> notified;  // each release wakes one, since only one can enter
};

// The object's monitor, made now if it has none. Valid until the next safepoint, or while it is in use.
Monitor& inflate(Thread& thread, Object* object);
std::vector<Monitor*> monitorsOwnedBy(const Thread& thread);
// At a safepoint.
void forEachMonitor(FunctionRef<void(const Monitor&)> visit);

// The steps of a collection, in order. The objects of the monitors that stay are roots.
void deflateIdleMonitors();
void forEachMonitorObject(RefVisitor visit);
void rehashMonitors();

}  // namespace shunt
