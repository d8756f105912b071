#pragma once

#include <cstdint>

#include "runtime/threads/thread.h"

// LockSupport.park, and the locks of java.util.concurrent that are built on it.
namespace shunt {

// `time` is milliseconds since the epoch if absolute, else nanoseconds from now with 0 for ever.
void park(Thread& thread, bool isAbsolute, int64_t time);

// What the thread has told LockSupport that it parks for, or null.
Object* parkBlockerOf(const Thread& thread);
// The java.lang.Thread that owns it. Null unless it is an AbstractOwnableSynchronizer that has an owner.
Object* exclusiveOwnerOf(Object* object);

}  // namespace shunt
