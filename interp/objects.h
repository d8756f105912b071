#pragma once

#include "interp/operands.h"

// Allocation, constants, type tests and monitors.
namespace shunt::interp {

// For the operations that need no linking: RegisterFinalizer, MonitorEnter and MonitorExit.
StepHandler objectHandler(Operation operation, const Sources& sources);

// Fills in the step from its linked instruction, and returns its handler.
StepHandler quickenObjectOperation(Step& step, const Instruction& instruction, const Sources& sources);

}  // namespace shunt::interp
