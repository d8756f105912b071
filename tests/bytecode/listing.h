#pragma once

#include <string>

#include "runtime/bytecode/register_code.h"

namespace shunt {

// One line for each instruction.
std::string toString(const RegisterCode& code);

}  // namespace shunt
