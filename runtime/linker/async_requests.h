#pragma once

#include "runtime/bytecode/register_code.h"
#include "runtime/threads/thread.h"

// What a thread is made to do from outside its own code: stop, wait, or throw for a memory access that has failed.
//
// While a request is open, the thread's tripwires stay tripped. It suspends at any check. It can throw only where
// every tier keeps what a handler needs: at a call, around a native method, and in a loop that no handler covers.
namespace shunt {

inline bool hasAsyncRequests(const Thread& thread) {
  return thread.asyncRequests.load(std::memory_order_relaxed) != 0;
}

bool isSuspended(const Thread& thread);
bool hasHandlerAt(const RegisterCode& code, uint32_t instruction);

// For the thread itself. Both may reach a safepoint.
void waitWhileSuspended(Thread& thread);
// Also waits. The exception replaces one that is pending.
void throwIfRequested(Thread& thread);
// Reaches a safepoint only to throw.
void throwIfAccessHasFailed(Thread& thread);

// Inside runAtSafepoint.
void requestStop(Thread& target, Object* exception);
void requestSuspension(Thread& target);
void cancelSuspension(Thread& target);

// For the handler of a fault of this thread, which is in Java.
void requestInternalError(Thread& thread);

}  // namespace shunt
