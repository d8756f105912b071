#include "interp/interpreter.h"

#include <algorithm>
#include <vector>

#include "interp/calls.h"
#include "interp/lowering.h"
#include "interp/resuming.h"
#include "runtime/bytecode/translator.h"
#include "runtime/heap/metadata_room.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/realm.h"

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

bool hasRoomToPrepare(const Method& method) {
  return hasRoomForMethod(method) && hasRoomForSteps(method);
}

// The method has no frame that the collector could read yet, so its arguments wait in handles.
Slot runOnceThereIsRoom(Thread& thread, Method& method, const Slot* slots) noexcept {
  std::vector<Slot> arguments(slots, slots + method.argumentTypes.size());
  catchJava(thread, [&] {
    const RealmPin pin(*method.holder);
    std::vector<std::pair<Slot*, Handle>> references;
    for (size_t index = 0; index < arguments.size(); index++) {
      if (method.argumentTypes[index] == BasicType::Reference) {
        references.emplace_back(&arguments[index], Handle(thread, arguments[index].asObject()));
      }
    }
    if (!unloadClassesUntil(thread, [&] { return hasRoomToPrepare(method); })) {
      throwOutOfMemory(thread, hasRoomForMethod(method) ? "Interpreter code space" : "Metaspace");
    }
    for (const auto& [argument, handle] : references) {
      *argument = handle.slot();
    }
  });
  return thread.hasPendingException() ? Slot() : executors.runInterpreted(thread, method, arguments.data());
}

// Threads that race here make equal steps, and either will do.
StepHandler prepare(State& state) {
  Method& method = *pointerAt<Method>(state.last);
  if (method.access.isAbstract()) {
    return refuseMethod(state, "java/lang/AbstractMethodError", method.externalName());
  }
  if (!hasRoomToPrepare(method)) [[unlikely]] {
    return callThrough(state, runOnceThereIsRoom, method);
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
