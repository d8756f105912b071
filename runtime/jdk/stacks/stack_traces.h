#pragma once

#include <cstdint>
#include <vector>

#include "runtime/model/method.h"
#include "runtime/model/realm.h"
#include "runtime/threads/handles.h"

namespace shunt {

// One line of a stack trace. Throwable.backtrace is a long[] of these, newest first. If some are of classes that can be
// unloaded, it is an Object[] instead: that long[], and then mirrors that keep those classes loaded.
struct TraceFrame {
  uint32_t methodAddress;
  uint16_t bci;
  bool calledHiddenMethod;  // set only in the newest frame: the exception arose in a frame that is not shown

  static TraceFrame of(const Method& method, uint32_t bci) {
    return {.methodAddress = lowAddressOf(&method), .bci = static_cast<uint16_t>(bci), .calledHiddenMethod = false};
  }
  Method& method() const { return *pointerAt<Method>(methodAddress); }
};
static_assert(sizeof(TraceFrame) == sizeof(int64_t));

// The stack of a thread that is stopped at a safepoint, as Thread.getStackTrace shows it. It stays good afterwards.
struct ThreadTrace {
  ThreadTrace(const Thread& thread, size_t maxDepth);

  std::vector<TraceFrame> frames;
  std::vector<RealmPin> pins;
};

// A StackTraceElement[]. Throws JavaThrow.
Array* newStackTrace(Thread& thread, const ThreadTrace& trace);

// Records the thread's stack in the throwable, which gets no trace if the heap is full. May collect.
void fillInStackTrace(Thread& thread, Handle throwable);

// Throws JavaThrow.
void fillStackTraceElement(Thread& thread, Handle element, TraceFrame frame);

}  // namespace shunt
