#pragma once

#include <span>

#include "interp/frames.h"

// Branches, switches and returns. A step's `data` is the address of its target.
namespace shunt::interp {

// Both stop for a safepoint, and do not run the step again: the tripwire stays crossed while a request to the thread is
// open, and for a deoptimized frame that lies beyond the stack's limit.
StepHandler pollAndGoOn(State& state);
StepHandler pollAndJump(State& state);

template <Condition Test, typename T>
SHUNT_ACTION bool holds(T a, T b) {
  switch (Test) {
    case Condition::Equal:
      return a == b;
    case Condition::NotEqual:
      return a != b;
    case Condition::Less:
      return a < b;
    case Condition::GreaterOrEqual:
      return a >= b;
    case Condition::Greater:
      return a > b;
    case Condition::LessOrEqual:
      return a <= b;
  }
}

// A backward edge polls for a safepoint.
enum class Edge : uint8_t { Forward, Backward };

SHUNT_ACTION StepHandler poll(State& state) {
  return trips(*state.thread, state.frame) ? slowPath<pollAndGoOn> : kNextStep;
}

template <Edge Direction>
SHUNT_ACTION StepHandler jump(State& state) {
  if (Direction == Edge::Backward && trips(*state.thread, state.frame)) [[unlikely]] {
    return slowPath<pollAndJump>;
  }
  return goTo(state, state.step->data);
}

// C++ finds a NaN unequal to everything and fails every other test, so branching on a test's failure is how a
// floating-point branch gets the other answer for a NaN.
template <Condition Test, bool Expected, Edge Direction, typename T, typename In>
SHUNT_ACTION StepHandler branch(State& state) {
  if (holds<Test>(In::template read<T, 0>(state), In::template read<T, 1>(state)) != Expected) {
    return kNextStep;
  }
  // Keeps the branch a branch: a conditional move would make every later step wait for the comparison.
  asm volatile("");
  return jump<Direction>(state);
}

template <typename T, typename In>
SHUNT_ACTION StepHandler returnValue(State& state) {
  const T value = In::template read<T, 0>(state);
  popFrame(state);
  state.last = bitsOf(value);  // also for a double, since the caller may be the segment's exit
  return produce(state, value);
}

SHUNT_ACTION StepHandler returnVoid(State& state) {
  popFrame(state);
  return kNextStep;
}

// A branch as lowering wants it, which need not be as the instruction has it.
struct BranchTest {
  Kind kind;
  Condition condition;
  bool whenUnordered;

  BranchTest negation() const { return {kind, negated(condition), !whenUnordered}; }
};

StepHandler branchHandler(BranchTest test, Edge direction, const Sources& sources);
StepHandler returnHandler(Kind kind, const Sources& sources);

// Gives the step its table and returns its handler. `addresses` has the first step of each instruction.
StepHandler buildSwitch(Step& step, const SwitchTable& table, std::span<const uint32_t> addresses,
                        const Sources& sources);

}  // namespace shunt::interp
