#pragma once

#include <stdexcept>

#include "runtime/bytecode/register_code.h"

namespace shunt {

// Bytecode that makes no sense. Whoever runs the method turns this into a VerifyError.
struct MalformedBytecode : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Translates a method with bytecode, or a handle linker, the first time it is asked for. Any thread may call it: it
// loads no class, touches no object and never reaches a safepoint.
const RegisterCode& registerCodeOf(Method& method);

}  // namespace shunt
