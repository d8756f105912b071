#pragma once

#include <cstdint>

#include "runtime/model/method.h"
#include "runtime/threads/handles.h"

namespace shunt {

// One line of a stack trace. Throwable.backtrace is a long[] of these, newest first.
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

// Records the thread's stack in the throwable, which gets no trace if the heap is full. May collect.
void fillInStackTrace(Thread& thread, Handle throwable);

// Throws JavaThrow.
void fillStackTraceElement(Thread& thread, Handle element, TraceFrame frame);

}  // namespace shunt
