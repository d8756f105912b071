#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/threads/handles.h"

namespace shunt {

// The fast paths, which generated code mirrors. They never reach a safepoint; on false, take the full path.
inline bool tryFastLock(Thread& thread, Object* object) {
  LockStack& locks = thread.locks;
  if (locks.count == LockStack::kCapacity) {
    return false;
  }
  if (locks.entries[locks.count] != encode(object)) {
    const std::atomic_ref markWord(object->markWord);
    uint32_t unlocked = markWord.load(std::memory_order_relaxed) & ~mark::kLockMask;
    if (!markWord.compare_exchange_strong(unlocked, unlocked | mark::kFastLocked, std::memory_order_acquire)) {
      return false;
    }
  }
  locks.entries[++locks.count] = encode(object);
  return true;
}

inline bool tryFastUnlock(Thread& thread, Object* object) {
  LockStack& locks = thread.locks;
  if (locks.entries[locks.count] != encode(object)) {
    return false;
  }
  if (locks.entries[locks.count - 1] != encode(object)) {
    const std::atomic_ref markWord(object->markWord);
    const uint32_t unlocked = markWord.load(std::memory_order_relaxed) & ~mark::kLockMask;
    uint32_t locked = unlocked | mark::kFastLocked;
    if (!markWord.compare_exchange_strong(locked, unlocked, std::memory_order_release)) {
      return false;
    }
  }
  locks.count--;
  return true;
}

// May block. Keeps Thread.threadStatus up to date meanwhile.
void monitorEnter(Thread& thread, Handle object);
// These three never reach a safepoint. The last two return false if the thread is not the owner.
bool holdsLock(Thread& thread, Object* object);
bool monitorExit(Thread& thread, Object* object);
bool monitorNotify(Thread& thread, Object* object, bool all);

enum class WaitResult : uint8_t { Done, Interrupted, NotOwner };
// 0 milliseconds is for ever. Interrupted has cleared the thread's flag.
WaitResult monitorWait(Thread& thread, Handle object, int64_t milliseconds);

// For a thread that ends while it holds locks, as JNI allows.
void releaseAllMonitors(Thread& thread);

class ObjectLock {
 public:
  ObjectLock(Thread& thread, Handle object) : thread_(thread), object_(object) { monitorEnter(thread, object); }
  ~ObjectLock() { monitorExit(thread_, object_.get()); }
  ObjectLock(const ObjectLock&) = delete;
  ObjectLock& operator=(const ObjectLock&) = delete;

 private:
  Thread& thread_;
  Handle object_;
};

}  // namespace shunt
