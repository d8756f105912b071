#pragma once

#include "interp/frames.h"

// Slow paths that throw. They find what went wrong from the step's instruction, whose operands are all in the frame.
namespace shunt::interp {

// The value of an operand of the current instruction.
Slot operandValue(const State& state, size_t index);

// Takes the pending exception to its handler, or out of the segment.
StepHandler unwind(State& state, Progress progress = Progress::BeforeStep);
inline StepHandler unwindFromCall(State& state) {
  return unwind(state, Progress::InsideCall);
}

StepHandler throwOperand(State& state);
StepHandler failNullCheck(State& state);
StepHandler failDivision(State& state);
// The array is null, or the index is out of bounds.
StepHandler failArrayAccess(State& state);

}  // namespace shunt::interp
