#pragma once

#include "interp/step.h"

// The steps that count towards compilation and move into compiled code. They exist only if there is a compiler.
namespace shunt::interp {

// Each fills in the step and returns its handler.
StepHandler buildCallCounter(Step& step);
StepHandler buildLoopCounter(Step& step);
// Has it look for compiled code at its next run.
void expireLoopCounter(Step& step);

}  // namespace shunt::interp
