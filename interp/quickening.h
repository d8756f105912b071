#pragma once

#include "interp/step.h"

namespace shunt::interp {

// The first handler of a step that names a class, a field or a constant. It links the instruction and replaces itself.
StepHandler linkAndQuicken(State& state);

}  // namespace shunt::interp
