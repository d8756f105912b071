#include "interp/resuming.h"

#include <algorithm>

#include "interp/calls.h"
#include "interp/lowering.h"
#include "interp/runtime_call.h"
#include "interp/tiering.h"

namespace shunt::interp {
namespace {

// Where there is a compiler, steps are in the order of their instructions, after one that counts calls.
Step* firstStepFrom(const RegisterCode& code, uint32_t instruction) {
  if (code.method->interpretedEntry.get() == 0) {
    setEntry(*code.method, lower(code));
  }
  const std::span steps = originOf(entryOf(*code.method)).body().steps.subspan(1);
  return std::to_address(
      std::ranges::partition_point(steps, [&](const Step& step) { return originOf(&step).index < instruction; }));
}

}  // namespace

void rebuildFrames(State& state, std::span<const ResumedFrame> frames) {
  for (const ResumedFrame& frame : frames) {
    Slot* slots = state.frame + state.step->frameSize;
    headerOf(slots) = {.call = state.step, .callerFrame = state.frame};
    std::ranges::copy(frame.slots, slots);
    state.frame = slots;
    // A call is the last step of its instruction.
    const bool isInnermost = &frame == &frames.back();
    state.step = isInnermost ? firstStepFrom(*frame.code, frame.instruction)
                             : firstStepFrom(*frame.code, frame.instruction + 1) - 1;
  }
  if (frames.back().hasCompiledLoop) {
    expireLoopCounter(*state.step);
  }
  reloadLastResult(state);
}

}  // namespace shunt::interp
