#include "interp/interpreter.h"

#include <algorithm>

#include "interp/calls.h"
#include "interp/lowering.h"
#include "interp/resuming.h"
#include "runtime/bytecode/translator.h"
#include "runtime/linker/throwing.h"

namespace shunt {
namespace interp {
namespace {

// The frame of SharedStep::Entry has one slot, for the result.
constexpr uint16_t kEntryFrameSize = 1 + kHeaderSlots;

StepHandler refuseMethod(State& state, const char* errorClass, const std::string& message) {
  return leaveInterpreter(state, 0, [&](Thread& thread, const Slot* /*arguments*/) {
    return catchJava(thread, [&]() -> Slot { throwNew(thread, errorClass, message); });
  });
}

// Threads that race here make equal steps, and either will do.
StepHandler prepare(State& state) {
  Method& method = *pointerAt<Method>(state.last);
  if (method.access.isAbstract()) {
    return refuseMethod(state, "java/lang/AbstractMethodError", method.externalName());
  }
  try {
    setEntry(method, method.isJniOrBuiltin() ? sharedStep(SharedStep::CallNative) : lower(registerCodeOf(method)));
  } catch (const MalformedBytecode& error) {
    return refuseMethod(state, "java/lang/VerifyError", error.what());
  }
  return goTo(state, entryOf(method));
}

Slot exitSegment(Step* /*step*/, Slot* /*frame*/, Thread* /*thread*/, uint64_t last, double /*lastDouble*/) {
  return {last};
}

// `pushFrames` leaves the state at the first step to run, and returns its handler.
template <typename PushFrames>
Slot runSegment(Thread& thread, PushFrames pushFrames) {
  Slot* entryFrame = thread.slotTop;
  State state{
      .step = sharedStep(SharedStep::Entry), .frame = entryFrame, .thread = &thread, .last = 0, .lastDouble = 0};
  const SegmentScope segment(thread, Tier::Interpreted, {.pc = state.step, .base = entryFrame});
  const StepHandler first = pushFrames(state);
  const Slot result = first(state.step, state.frame, state.thread, state.last, state.lastDouble);
  thread.slotTop = entryFrame;
  return result;
}

Slot runInterpreted(Thread& thread, Method& method, const Slot* arguments) noexcept {
  Slot* frame = thread.slotTop + kEntryFrameSize;
  if (addressOf(frame) >= thread.slotLimit || addressOf(__builtin_frame_address(0)) < thread.stackLimit) [[unlikely]] {
    raiseStackOverflow(thread);
    return {};
  }
  std::copy_n(arguments, method.argumentTypes.size(), frame);
  return runSegment(thread, [&](State& state) { return enter(state, method, frame); });
}

// These methods are under way already, so they may use the slack beyond the stack's limit.
Slot resumeInterpreted(Thread& thread, std::span<const ResumedFrame> frames) noexcept {
  return runSegment(thread, [&](State& state) {
    rebuildFrames(state, frames);
    return goTo(state, state.step);
  });
}

}  // namespace
}  // namespace interp

void installInterpreter() {
  using namespace interp;
  reserveStepSpace();
  sharedStep(SharedStep::Prepare)->handler.set(slowPath<prepare>);
  sharedStep(SharedStep::CallNative)->handler.set(nativeEntryHandler());
  sharedStep(SharedStep::Entry)->frameSize = kEntryFrameSize;
  sharedStep(SharedStep::Exit)->handler.set(exitSegment);
  setFrameDecoder(Tier::Interpreted, frameDecoder());
  executors.runInterpreted = runInterpreted;
  executors.resumeInterpreted = resumeInterpreted;
}

}  // namespace shunt
