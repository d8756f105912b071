#pragma once

#include "interp/step.h"

namespace shunt::interp {

// For Operation::Observe.
StepHandler observationHandler();

}  // namespace shunt::interp
