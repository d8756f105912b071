#pragma once

#include "runtime/jdk/faults.h"

namespace shunt::jit {

const CompiledFaults& compiledFaults();

}  // namespace shunt::jit
