#pragma once

#include "interp/step.h"
#include "runtime/linker/executors.h"

namespace shunt::interp {

// Builds the frames above the one in `state`, and leaves `state` at the innermost one's instruction.
void rebuildFrames(State& state, std::span<const ResumedFrame> frames);

}  // namespace shunt::interp
