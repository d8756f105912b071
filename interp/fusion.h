#pragma once

#include "interp/step.h"

// Fused instructions. Where two neighbouring steps make a common pair, the first gets a handler that does the work of
// both, which saves a dispatch. The second stays as it is, so jumps, slow paths and stack traces need not know.
namespace shunt::interp {

// Gives the step this handler, and fuses it with its neighbours where it can. Other threads may be running them.
void setHandler(Step& step, StepHandler handler);

}  // namespace shunt::interp
