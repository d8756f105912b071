#pragma once

#include <string>

#include "jit/code/compiled_code.h"
#include "jit/codegen/assembler.h"

namespace shunt::jit {

// For -XX:+PrintAssembly: the installed code, with what its calls lead to and where they stand in the program.
std::string listAssembly(const CompiledCode& installed, const MachineCode& code);

}  // namespace shunt::jit
