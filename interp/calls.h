#pragma once

#include "interp/exceptions.h"
#include "runtime/dispatch/table_lookup.h"
#include "runtime/linker/executors.h"

// Calls. A call step copies up to Step::kMaxOperands arguments; steps before it have placed any others.
// It enters its callee with the Method's address as the last result.
namespace shunt::interp {

inline size_t argumentCount(const Instruction& invoke) {
  return invoke.operandCount - (invoke.site().kind == InvokeKind::Computed ? 1 : 0);
}

// The ways to find a call's target. Each gives null to leave the call to callSlowly.

// `data` is the target.
struct StaticTarget {
  SHUNT_ACTION static Method* find(const State& state) {
    Method* target = pointerAt<Method>(state.step->data);
    __builtin_assume(target != nullptr);
    return target;
  }
};

// `data` is the slot that holds the target.
struct ComputedTarget {
  SHUNT_ACTION static Method* find(const State& state) {
    return pointerAt<Method>(valueOf<uint32_t>(state.frame[state.step->data]));
  }
};

template <Method* (*Select)(const State&, uint32_t classWord)>
struct ReceiverTarget {
  SHUNT_ACTION static Method* find(const State& state) {
    const Ref receiver = valueOf<Ref>(state.frame[state.step->operands[0]]);
    if (receiver == Ref::Null) [[unlikely]] {
      return nullptr;
    }
    return Select(state, decode(receiver)->classWord);
  }
};

SHUNT_ACTION Method* selectFixed(const State& state, uint32_t /*classWord*/) {
  return StaticTarget::find(state);
}

// For the rest, `data` is the CallSite.
SHUNT_ACTION CallSite& siteOf(const State& state) {
  return *pointerAt<CallSite>(state.step->data);
}

SHUNT_ACTION Method* selectFromCache(const State& state, uint32_t classWord) {
  const CacheEntry* entry = siteOf(state).probe(classWord);
  return entry == nullptr ? nullptr : pointerAt<Method>(entry->targetAddress);
}

SHUNT_ACTION Method* selectFromVtable(const State& state, uint32_t classWord) {
  return vtableTarget(*pointerAt<Class>(classWord), *siteOf(state).resolved);
}

SHUNT_ACTION Method* selectFromItable(const State& state, uint32_t classWord) {
  return itableTarget(*pointerAt<Class>(classWord), *siteOf(state).resolved);
}

// Links, dispatches, polls and checks the stack, as need be, and then calls or throws.
StepHandler callSlowly(State& state);

template <size_t Count>
SHUNT_ACTION void copyArguments(const State& state, Slot* destination) {
  for (size_t index = 0; index < Count; index++) {
    destination[index] = state.frame[state.step->operands[index]];
  }
}

SHUNT_ACTION StepHandler enter(State& state, Method& callee, Slot* calleeFrame) {
  // The barrier keeps the two stores apart: each load that returning does must find its own store to forward.
  headerOf(calleeFrame).call = state.step;
  asm("" ::: "memory");
  headerOf(calleeFrame).callerFrame = state.frame;
  state.frame = calleeFrame;
  state.last = addressOf(&callee);
  return goTo(state, entryOf(callee));
}

template <typename Target, size_t Count>
SHUNT_ACTION StepHandler call(State& state) {
  Slot* calleeFrame = state.frame + state.step->frameSize;
  Method* callee = Target::find(state);
  if (callee == nullptr || trips(*state.thread, calleeFrame)) [[unlikely]] {
    return slowPath<callSlowly>;
  }
  copyArguments<Count>(state, calleeFrame);
  return enter(state, *callee, calleeFrame);
}

// Gives the slots of the newest frame, which another tier is to take over.
SHUNT_ACTION const Slot* handOverFrame(State& state, size_t slotsInUse) {
  Slot* slots = state.frame;
  popFrame(state);
  savePosition(state, Progress::InsideCall);
  state.thread->slotTop = slots + slotsInUse;
  return slots;
}

SHUNT_ACTION StepHandler takeOutcome(State& state, Slot result) {
  if (state.thread->hasPendingException()) [[unlikely]] {
    return slowPath<unwindFromCall>;
  }
  return produceSlot(state, result);
}

// Hands the frame that has just been entered to another tier, and returns to its caller with the outcome.
template <typename Run>
SHUNT_ACTION StepHandler leaveInterpreter(State& state, size_t slotsInUse, Run run) {
  const Slot* slots = handOverFrame(state, slotsInUse);
  return takeOutcome(state, run(*state.thread, slots));
}

SHUNT_ACTION StepHandler callThrough(State& state, MethodRunner runner, Method& method) {
  return leaveInterpreter(state, method.argumentTypes.size(),
                          [&](Thread& thread, const Slot* arguments) { return runner(thread, method, arguments); });
}

// Copies `count` operands to the slots from `result` on.
StepHandler argumentsHandler(size_t count);
StepHandler linkedTargetHandler(const Sources& sources);
// The first step of every native method.
StepHandler nativeEntryHandler();

}  // namespace shunt::interp
