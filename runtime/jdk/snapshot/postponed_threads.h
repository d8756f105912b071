#pragma once

#include "runtime/threads/thread.h"

// A snapshot holds no stacks, so the threads that the library starts while one is made first run in the restored VM.
namespace shunt::snapshot {

// Both throw JavaThrow.
void postponeThread(Thread& thread, Object* javaThread);
void startPostponedThreads(Thread& thread);

}  // namespace shunt::snapshot
