#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/model/method.h"

namespace shunt {

// The message of a NullPointerException that the bytecode at `bci` raised: what failed, and what was null (JEP 358).
// Nothing if the program made the exception itself, or if the method is native or hidden.
std::optional<std::string> describeNullPointer(const Method& method, uint32_t bci);

}  // namespace shunt
