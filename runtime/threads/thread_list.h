#pragma once

#include "runtime/threads/thread.h"

// The threads that safepoints stop. Both calls wait for a safepoint to end, so the thread must be outside Java.
namespace shunt {

void addToThreadList(Thread& thread);
void removeFromThreadList(Thread& thread);

}  // namespace shunt
