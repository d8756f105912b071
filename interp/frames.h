#pragma once

#include <cstdint>

#include "interp/step_space.h"

// Interpreted frames lie on the thread's slot stack, which grows up. A call writes its arguments straight into the
// callee's first slots.
//
//   frame                                              frame + frameSize
//   v                                                  v
//   | arguments, variables | scratch | callee's header | callee's arguments ...
namespace shunt::interp {

// For constants that a step cannot take as an immediate, and for results that nobody wants.
inline constexpr uint16_t kScratchSlots = 2;

struct FrameHeader {
  Step* call;
  Slot* callerFrame;
};
inline constexpr uint16_t kHeaderSlots = sizeof(FrameHeader) / sizeof(Slot);

SHUNT_ACTION FrameHeader& headerOf(Slot* frame) {
  return *reinterpret_cast<FrameHeader*>(frame - kHeaderSlots);
}

// Goes back to the step that called the current frame.
SHUNT_ACTION void popFrame(State& state) {
  const FrameHeader header = headerOf(state.frame);
  state.step = header.call;
  state.frame = header.callerFrame;
}

// Once a call has started, its arguments are the callee's and the collector no longer updates the caller's copies.
enum class Progress : uint8_t { BeforeStep, InsideCall };

// Makes the stack walkable and leaves its top free, before anything that may reach a safepoint.
SHUNT_ACTION void savePosition(const State& state, Progress progress = Progress::BeforeStep) {
  const uintptr_t taggedStep = addressOf(state.step) | static_cast<uintptr_t>(progress);
  state.thread->segment->top = {.pc = pointerAt<void>(taggedStep), .base = state.frame};
  state.thread->slotTop = state.frame + state.step->frameSize;
}

const FrameDecoder& frameDecoder();

}  // namespace shunt::interp
