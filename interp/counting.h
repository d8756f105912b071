#pragma once

#include "interp/calls.h"
#include "runtime/sitelog/counting.h"

// The steps that count for the site log. They take the place of others only while it is on, and their immediate is the
// probe.
namespace shunt::interp {

inline uint32_t probeOf(const Step& step, sitelog::Route route) {
  const Origin& origin = originOf(&step);
  return sitelog::probeFor({.code = origin.code(), .instruction = origin.instruction(), .route = route});
}

inline void countObject(Thread& thread, uint32_t probe, Ref object) {
  sitelog::count(thread, {.probe = probe, .classWord = object == Ref::Null ? 0 : decode(object)->classWord});
}

SHUNT_ACTION Ref firstOperand(const State& state) {
  return valueOf<Ref>(state.frame[state.step->operands[0]]);
}

// Operands that the call does not have copy a harmless value to a slot that is not live.
template <typename Target>
SHUNT_ACTION StepHandler countAndCall(State& state) {
  Slot* calleeFrame = state.frame + state.step->frameSize;
  Method* callee = Target::find(state);
  if (callee == nullptr || trips(*state.thread, calleeFrame)) [[unlikely]] {
    return slowPath<callSlowly>;
  }
  const Ref receiver = std::is_same_v<Target, StaticTarget> ? Ref::Null : firstOperand(state);
  countObject(*state.thread, state.step->immediate.bits, receiver);
  copyArguments<Step::kMaxOperands>(state, calleeFrame);
  return enter(state, *callee, calleeFrame);
}

template <Action Intrinsic, bool HasReceiver>
SHUNT_ACTION StepHandler countAndRun(State& state) {
  const Ref receiver = HasReceiver ? firstOperand(state) : Ref::Null;
  if (!HasReceiver || receiver != Ref::Null) {
    countObject(*state.thread, state.step->immediate.bits, receiver);
  }
  return Intrinsic(state);
}

// A step of its own, in front of the test.
SHUNT_ACTION StepHandler countTypeTest(State& state) {
  countObject(*state.thread, state.step->immediate.bits, operandValue(state, 0).asRef());
  return kNextStep;
}

}  // namespace shunt::interp
