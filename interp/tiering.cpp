#include "interp/tiering.h"

#include <algorithm>

#include "interp/calls.h"
#include "interp/control.h"
#include "interp/resuming.h"

// A counter step counts down in `data`, without synchronisation: a lost update only delays compilation a little.
namespace shunt::interp {
namespace {

// A hot loop in a method that was called no more often than this is taken to be a long one.
constexpr uint32_t kFewCalls = 2;
// While a loop waits for its code, it looks this many times for each BaselineLoopThreshold iterations.
constexpr uint32_t kLooksPerThreshold = 8;

SHUNT_ACTION bool countsDown(Step& step) {
  const uint32_t left = step.data;
  step.data = left - 1;
  return static_cast<int32_t>(left) <= 1;
}

SHUNT_ACTION Method& enteredMethod(const State& state) {
  return *pointerAt<Method>(state.last);
}

StepHandler callCompiled(State& state) {
  return callThrough(state, executors.runCompiled, enteredMethod(state));
}

StepHandler methodIsHot(State& state) {
  Method& method = enteredMethod(state);
  if (options.compileEverything && !executors.isBooted) {
    state.step->data = 1;
    return kNextStep;
  }
  state.step->data = options.baselineCallThreshold;
  executors.compiler->compileMethod(method);
  return method.compiledEntry.get() != 0 ? slowPath<callCompiled> : kNextStep;
}

SHUNT_ACTION StepHandler countCall(State& state) {
  Method& method = enteredMethod(state);
  if (method.compiledEntry.get() != 0) {
    return slowPath<callCompiled>;
  }
  method.callCount++;
  if (countsDown(*state.step)) [[unlikely]] {
    return slowPath<methodIsHot>;
  }
  return kNextStep;
}

StepHandler enterCompiledLoop(State& state, uint32_t entry) {
  std::vector<ResumedFrame> unfinished;
  const Slot* slots = handOverFrame(state, state.step->frameSize);
  const Slot result = executors.runCompiledLoop(*state.thread, entry, slots, unfinished);
  if (unfinished.empty()) {
    return takeOutcome(state, result);
  }
  rebuildFrames(state, unfinished);
  return goTo(state, state.step);
}

// Short loops in a busy method need only the method compiled. One that runs on after that needs its own entry.
StepHandler loopIsHot(State& state) {
  const Origin& origin = originOf(state.step);
  Method& method = *origin.code().method;
  state.step->data = std::max(options.baselineLoopThreshold / kLooksPerThreshold, 1U);
  const bool isLong = method.callCount <= kFewCalls || method.compiledEntry.get() != 0;
  if (!isLong || !options.useOnStackReplacement) {
    executors.compiler->compileMethod(method);
    return kNextStep;
  }
  const uint32_t entry = executors.compiler->compileLoop(method, origin.index);
  return entry == 0 ? kNextStep : enterCompiledLoop(state, entry);
}

SHUNT_ACTION StepHandler countIteration(State& state) {
  if (countsDown(*state.step)) [[unlikely]] {
    return slowPath<loopIsHot>;
  }
  return kNextStep;
}

}  // namespace

StepHandler buildCallCounter(Step& step) {
  step.data = options.compileEverything ? 1 : options.baselineCallThreshold;
  return handlerOf<countCall>;
}

void expireLoopCounter(Step& step) {
  step.data = 0;
}

StepHandler buildLoopCounter(Step& step) {
  step.data = options.baselineLoopThreshold;
  return handlerOf<countIteration>;
}

}  // namespace shunt::interp
