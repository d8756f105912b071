#pragma once

#include "jit/code/compiled_code.h"
#include "jit/ir/graph.h"
#include "jit/task.h"

namespace shunt::jit {

// Runs the passes that the options ask for over a new graph, and orders its blocks.
void optimize(Graph& graph, Level level = Level::Baseline);

struct CompileResult {
  const CompiledCode* code = nullptr;
  bool isRefused = false;  // for good; otherwise code is missing only for lack of room
};

// From register code to installed machine code.
CompileResult compile(const Task& task);

}  // namespace shunt::jit
