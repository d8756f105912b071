#pragma once

#include "jit/ir/graph.h"
#include "jit/task.h"

namespace shunt::jit {

// Runs the passes that the options ask for over a new graph, and orders its blocks.
void optimize(Graph& graph, Level level = Level::Baseline);

// From register code to installed machine code. Gives its address, or 0 if the method stays interpreted: because its
// bytecode is malformed, or the code cache is full.
uintptr_t compile(const Task& task);

}  // namespace shunt::jit
