#include "runtime/linker/async_requests.h"

#include <algorithm>
#include <utility>

#include "runtime/linker/throwing.h"
#include "runtime/model/method.h"
#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

enum Request : uint8_t { kSuspend = 1 << 0, kStop = 1 << 1, kInternalError = 1 << 2 };

bool isRequested(const Thread& thread, uint8_t requests) {
  return (thread.asyncRequests.load() & requests) != 0;
}

// Only the end of a safepoint may reset the tripwires.
void withdraw(Thread& thread, Request request) {
  runAtSafepoint(thread, [&] { thread.asyncRequests &= ~request; });
}

}  // namespace

bool isSuspended(const Thread& thread) {
  return isRequested(thread, kSuspend);
}

// The handlers of register code would not tell: they need not cover an instruction that cannot throw.
bool hasHandlerAt(const RegisterCode& code, uint32_t instruction) {
  const uint16_t bci = code.instructions[instruction].bci;
  const auto covers = [bci](const BytecodeHandler& handler) { return handler.startBci <= bci && bci < handler.endBci; };
  return code.method->access.isSynchronized() || std::ranges::any_of(code.method->handlers, covers);
}

void waitWhileSuspended(Thread& thread) {
  for (uint8_t seen = thread.asyncRequests; (seen & kSuspend) != 0; seen = thread.asyncRequests) {
    const OutsideJava outside(thread);
    thread.asyncRequests.wait(seen);
  }
}

void throwIfRequested(Thread& thread) {
  waitWhileSuspended(thread);
  if (isRequested(thread, kStop)) {
    withdraw(thread, kStop);
    if (const Ref exception = std::exchange(thread.asyncException, Ref::Null); exception != Ref::Null) {
      throwObject(thread, decode(exception));
    }
  }
  throwIfAccessHasFailed(thread);
}

void throwIfAccessHasFailed(Thread& thread) {
  if (isRequested(thread, kInternalError)) {
    withdraw(thread, kInternalError);
    takeException(thread);
    throwNew(thread, "java/lang/InternalError",
             "a fault occurred in a recent unsafe memory access operation in compiled Java code");
  }
}

void requestStop(Thread& target, Object* exception) {
  target.asyncException = encode(exception);
  target.asyncRequests |= kStop;
}

void requestSuspension(Thread& target) {
  target.asyncRequests |= kSuspend;
}

void cancelSuspension(Thread& target) {
  target.asyncRequests &= ~kSuspend;
  target.asyncRequests.notify_all();
}

void requestInternalError(Thread& thread) {
  thread.asyncRequests |= kInternalError;
  trip(thread);
}

}  // namespace shunt
