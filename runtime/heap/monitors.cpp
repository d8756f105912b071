#include "runtime/heap/monitors.h"

#include <algorithm>
#include <span>
#include <utility>

#include "runtime/heap/monitor_table.h"
#include "runtime/threads/futex.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/thread_status.h"

// A thread owns an object's lock if the object is on its lock stack, or else if the monitor names it. A contender
// inflates a fast lock without asking; the owner finds out when it unlocks, and then moves its entries to the monitor.
namespace shunt {
namespace {

// Together about as long as it takes to put a thread to sleep and wake it.
constexpr uint32_t kAttempts = 4;
constexpr uint32_t kPausesPerAttempt = 64;

// Spares a thread that ends a search of all monitors.
thread_local size_t ownedMonitorCount = 0;

bool isInflated(Object* object) {
  return (std::atomic_ref(object->markWord).load(std::memory_order_relaxed) & mark::kLockMask) == mark::kInflated;
}

std::span<Ref> lockedBy(Thread& thread) {
  return std::span(thread.locks.entries).subspan(1, thread.locks.count);
}

bool isOnLockStack(Thread& thread, Object* object) {
  return std::ranges::count(lockedBy(thread), encode(object)) != 0;
}

bool isOwner(const Thread& thread, const Monitor& monitor) {
  return monitor.ownerId.load(std::memory_order_relaxed) == thread.id;
}

void setOwner(const Thread& thread, Monitor& monitor, uint64_t depth) {
  monitor.ownerId.store(thread.id, std::memory_order_relaxed);
  monitor.depth = depth;
  ownedMonitorCount++;
}

// The object's monitor, which takes over whatever the thread's lock stack says about the object.
Monitor& inflateAndClaim(Thread& thread, Object* object) {
  Monitor& monitor = inflate(thread, object);
  const size_t depth = std::ranges::remove(lockedBy(thread), encode(object)).size();
  if (depth != 0) {
    thread.locks.count -= depth;
    setOwner(thread, monitor, depth);
  }
  return monitor;
}

// Null unless the thread owns the lock.
Monitor* ownedMonitor(Thread& thread, Object* object) {
  if (!isInflated(object) && !isOnLockStack(thread, object)) {
    return nullptr;
  }
  Monitor& monitor = inflateAndClaim(thread, object);
  return isOwner(thread, monitor) ? &monitor : nullptr;
}

// Each look at a lock takes its cache line from the owner, which meanwhile could have used the lock many times.
void backOff() {
  for (uint32_t pause = 0; pause < kPausesPerAttempt; pause++) {
    relaxCpu();
  }
}

bool spinForFastLock(Thread& thread, Object* object) {
  for (uint32_t attempt = 0; attempt < kAttempts && !isInflated(object); attempt++) {
    if (tryFastLock(thread, object)) {
      return true;
    }
    backOff();
  }
  return false;
}

bool spinForMonitor(Monitor& monitor) {
  for (uint32_t attempt = 0; attempt < kAttempts; attempt++) {
    uint32_t seen = monitor.lockWord.load(std::memory_order_relaxed);
    if (seen == Monitor::Free &&
        monitor.lockWord.compare_exchange_strong(seen, Monitor::Held, std::memory_order_acquire)) {
      return true;
    }
    backOff();
  }
  return false;
}

void acquire(Thread& thread, Monitor& monitor, uint64_t depth) {
  if (!spinForMonitor(monitor)) {
    monitor.visitors++;
    thread.awaitedMonitor = &monitor;
    {
      const StatusScope status(thread, ThreadStatus::Blocked);
      const OutsideJava outside(thread);
      while (monitor.lockWord.exchange(Monitor::HeldWithSleepers, std::memory_order_acquire) != Monitor::Free) {
        futexWait(monitor.lockWord, Monitor::HeldWithSleepers);
      }
    }
    monitor.visitors--;
  }
  thread.awaitedMonitor = nullptr;
  setOwner(thread, monitor, depth);
}

// Whatever the depth.
void release(Monitor& monitor) {
  Thread* woken = nullptr;
  if (!monitor.notified.empty()) {
    Waiter& waiter = *monitor.notified.front();
    monitor.notified.pop_front();
    woken = waiter.thread;
    waiter.isWoken = true;
  }
  ownedMonitorCount--;
  monitor.ownerId.store(0, std::memory_order_relaxed);
  if (monitor.lockWord.exchange(Monitor::Free, std::memory_order_release) == Monitor::HeldWithSleepers) {
    futexWakeOne(monitor.lockWord);
  }
  if (woken != nullptr) {
    woken->wakeEvent.signal();
  }
}

void awaitWakeUp(Thread& thread, const Waiter& waiter, Deadline deadline) {
  for (bool hasTime = true; hasTime && !waiter.isWoken && !isInterrupted(thread);) {
    const OutsideJava outside(thread);
    hasTime = thread.wakeEvent.await(deadline);
  }
}

}  // namespace

void monitorEnter(Thread& thread, Handle object) {
  if (thread.locks.count == LockStack::kCapacity) {
    // The oldest lock makes room, since the innermost are taken most often.
    inflateAndClaim(thread, decode(lockedBy(thread).front()));
  }
  Object* target = object.get();
  if (isOnLockStack(thread, target) ? tryFastLock(thread, target) : spinForFastLock(thread, target)) {
    return;
  }
  Monitor& monitor = inflateAndClaim(thread, target);
  if (isOwner(thread, monitor)) {
    monitor.depth++;
  } else {
    acquire(thread, monitor, 1);
  }
}

bool holdsLock(Thread& thread, Object* object) {
  return isOnLockStack(thread, object) || ownedMonitor(thread, object) != nullptr;
}

bool monitorExit(Thread& thread, Object* object) {
  if (tryFastUnlock(thread, object)) {
    return true;
  }
  Monitor* monitor = ownedMonitor(thread, object);
  if (monitor != nullptr && --monitor->depth == 0) {
    release(*monitor);
  }
  return monitor != nullptr;
}

bool monitorNotify(Thread& thread, Object* object, bool all) {
  if (!isInflated(object)) {
    return isOnLockStack(thread, object);  // Waiting inflates, so nobody waits.
  }
  Monitor* monitor = ownedMonitor(thread, object);
  if (monitor == nullptr) {
    return false;
  }
  for (bool goesOn = true; goesOn && !monitor->waiting.empty(); goesOn = all) {
    Waiter& waiter = *monitor->waiting.front();
    waiter.isNotified = true;
    setStatus(*waiter.thread, ThreadStatus::Blocked);
    monitor->notified.splice(monitor->notified.end(), monitor->waiting, monitor->waiting.begin());
  }
  return true;
}

WaitResult monitorWait(Thread& thread, Handle object, int64_t milliseconds) {
  Monitor* monitor = ownedMonitor(thread, object.get());
  if (monitor == nullptr) {
    return WaitResult::NotOwner;
  }
  if (takeInterrupt(thread)) {
    return WaitResult::Interrupted;
  }
  const bool isTimed = milliseconds != 0;
  const StatusScope status(thread, isTimed ? ThreadStatus::TimedWaiting : ThreadStatus::Waiting);
  Waiter waiter{.thread = &thread};
  const auto place = monitor->waiting.insert(monitor->waiting.end(), &waiter);
  const uint64_t depth = monitor->depth;

  monitor->visitors++;
  thread.awaitedMonitor = monitor;
  release(*monitor);
  awaitWakeUp(thread, waiter, isTimed ? Deadline::afterMilliseconds(milliseconds) : Deadline());
  acquire(thread, *monitor, depth);
  monitor->visitors--;

  if (!waiter.isWoken) {
    (waiter.isNotified ? monitor->notified : monitor->waiting).erase(place);
  }
  // A notification must not be lost, so it wins over an interrupt, which stays pending.
  return !waiter.isNotified && takeInterrupt(thread) ? WaitResult::Interrupted : WaitResult::Done;
}

void releaseAllMonitors(Thread& thread) {
  while (thread.locks.count != 0) {
    monitorExit(thread, decode(lockedBy(thread).back()));
  }
  if (ownedMonitorCount == 0) {
    return;
  }
  for (Monitor* monitor : monitorsOwnedBy(thread)) {
    release(*monitor);
  }
}

}  // namespace shunt
