#pragma once

#include <cstdint>

#include "jit/ir/runtime_function.h"

namespace shunt::jit {

// Of a C++ function that takes the Thread and two Slots, and gives a Slot.
int64_t addressOfFunction(RuntimeFunction function);

}  // namespace shunt::jit
