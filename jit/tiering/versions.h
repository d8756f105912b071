#pragma once

#include "jit/code/compiled_code.h"
#include "runtime/linker/executors.h"

// Which code each method and loop has, and which it gets next. Its baseline code outlives its optimized code, and takes
// over again when that is retired. Frames in code that is replaced run on. Nothing here reaches a safepoint.
namespace shunt::jit {

// For the interpreter.
Compiler& firstCompiler();

enum class Readiness : uint8_t { Ready, Compiling, NotYet };

// For baseline code that has counted into this profile.
Readiness requestOptimized(Method& method, std::optional<uint32_t> loop, MethodProfile* profile);

// Compiled code has found that the program has moved on.
void requestNextVersion(const CompiledCode& code);

// One of this optimized code's guesses has failed.
void retire(const CompiledCode& code);
// Retires the code ever more rarely, and holds nothing against its next version.
void retireUnderStress(const CompiledCode& code);

}  // namespace shunt::jit
