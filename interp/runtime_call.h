#pragma once

#include "interp/exceptions.h"
#include "runtime/linker/throwing.h"

namespace shunt::interp {

// Runs `body(thread)`, which may reach a safepoint. False if it has thrown: the caller must unwind.
template <typename Body>
bool callRuntime(const State& state, Body body) {
  savePosition(state);
  Thread& thread = *state.thread;
  catchJava(thread, [&] { body(thread); });
  return !thread.hasPendingException();
}

// The same as the whole of a step: the object that `body` returns is the result.
template <typename Body>
StepHandler produceByRuntime(State& state, Body body) {
  Object* result = nullptr;
  if (!callRuntime(state, [&](Thread& thread) { result = body(thread); })) {
    return unwind(state);
  }
  return produce(state, encode(result));
}

// A collection may have moved the object in `last`, but it has updated that object's slot.
inline void reloadLastResult(State& state) {
  const Slot last = state.frame[state.step[-1].result];
  state.last = last.bits;
  state.lastDouble = last.asDouble();
}

}  // namespace shunt::interp
