#pragma once

#include "jit/task.h"
#include "runtime/linker/executors.h"

// Decides what is compiled, and on which thread. Nothing here reaches a safepoint.
namespace shunt::jit {

Compiler& compileQueue();

// Compiled code has found that the program has moved on. Its frames run to their end; new calls get the new code.
void requestNextVersion(const Task& current);

}  // namespace shunt::jit
