#pragma once

#include "interp/step.h"
#include "runtime/bytecode/register_code.h"

namespace shunt::interp {

// Turns register code into steps, and returns the first.
Step* lower(const RegisterCode& code);

}  // namespace shunt::interp
