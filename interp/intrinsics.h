#pragma once

#include "interp/step.h"

namespace shunt::interp {

// A handler that does the method's work in place of the call, or null.
StepHandler intrinsicHandler(const Method& method);

}  // namespace shunt::interp
