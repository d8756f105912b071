#pragma once

#include <array>
#include <cstdint>

#include "runtime/model/types.h"
#include "runtime/support/arena.h"
#include "runtime/threads/thread.h"

// The interpreter runs steps, its private form of register code. A step names its handler; a handler does the step's
// work and jumps to the next handler, with the interpreter's whole state in argument registers.
namespace shunt::interp {

struct Step;

using StepHandler = Slot (*)(Step* step, Slot* frame, Thread* thread, uint64_t last, double lastDouble);

struct Step {
  static constexpr size_t kMaxOperands = 4;

  Published<StepHandler> handler;                 // replaced when the instruction is linked
  std::array<uint16_t, kMaxOperands> operands{};  // slots
  uint16_t result = 0;                            // a scratch slot if there is no result
  uint16_t frameSize = 0;                         // in slots, from this frame to a callee's
  uint32_t data = 0;                              // an offset, or the low address of a step or of metadata
  Slot immediate{};                               // the last operand, if that is a constant
};

// Every result goes to its slot and also stays in `last` or `lastDouble`, where the next step can have it without
// waiting for memory.
struct State {
  Step* step;
  Slot* frame;
  Thread* thread;
  uint64_t last;
  double lastDouble;
};

// An action does one step's work. It returns kNextStep, or else the handler that takes over.
using Action = StepHandler (*)(State& state);
inline constexpr StepHandler kNextStep = nullptr;

#define SHUNT_ACTION [[gnu::always_inline]] inline

// Runs the actions on consecutive steps. With more than one, it is a fused instruction.
template <Action First, Action... Rest>
Slot handlerOf(Step* step, Slot* frame, Thread* thread, uint64_t last, double lastDouble) {
  State state{step, frame, thread, last, lastDouble};
  if (const StepHandler other = First(state); other != kNextStep) {
    [[clang::musttail]] return other(state.step, state.frame, state.thread, state.last, state.lastDouble);
  }
  Step* next = state.step + 1;
  if constexpr (sizeof...(Rest) == 0) {
    [[clang::musttail]] return next->handler.get()(next, state.frame, state.thread, state.last, state.lastDouble);
  } else {
    [[clang::musttail, clang::always_inline]] return handlerOf<Rest...>(next, state.frame, state.thread, state.last,
                                                                        state.lastDouble);
  }
}

// For actions that call the runtime. Keeping them apart spares the fast handlers a native frame.
template <Action Slow>
[[gnu::noinline, gnu::cold]] Slot slowPath(Step* step, Slot* frame, Thread* thread, uint64_t last, double lastDouble) {
  [[clang::musttail]] return handlerOf<Slow>(step, frame, thread, last, lastDouble);
}

SHUNT_ACTION StepHandler goTo(State& state, Step* target) {
  state.step = target;
  const StepHandler handler = target->handler.get();
  __builtin_assume(handler != kNextStep);
  return handler;
}

SHUNT_ACTION StepHandler goTo(State& state, uint32_t address) {
  return goTo(state, pointerAt<Step>(address));
}

// True if a safepoint is wanted, or if `frame` lies beyond the stack.
SHUNT_ACTION bool trips(const Thread& thread, const Slot* frame) {
  return addressOf(frame) >= thread.slotTripwire.load(std::memory_order_relaxed);
}

}  // namespace shunt::interp
