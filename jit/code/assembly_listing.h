#pragma once

#include <string>

#include "jit/code/compiled_code.h"
#include "jit/codegen/assembler.h"

namespace shunt::jit {

// For -XX:+PrintAssembly: the installed code, with what its calls lead to and where they stand in the program.
std::string listAssembly(const CompiledCode& installed, const MachineCode& code);

// A method, or what a stub does.
std::string nameOf(const CodeTarget& target);

}  // namespace shunt::jit
