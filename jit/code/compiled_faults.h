#pragma once

#include "runtime/jdk/signals/faults.h"

namespace shunt::jit {

const CompiledFaults& compiledFaults();

}  // namespace shunt::jit
