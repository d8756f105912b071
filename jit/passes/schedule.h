#pragma once

#include <span>

#include "jit/ir/graph.h"
#include "jit/task.h"

namespace shunt::jit {

struct Pass {
  const char* name;
  void (*run)(Graph&);
  const bool* isEnabled = nullptr;  // null if the later stages need it
  bool isForLoops = false;          // in a graph without loops, it would find nothing to do
};

std::span<const Pass> passesOf(Level level);

}  // namespace shunt::jit
