#pragma once

#include <string_view>

namespace shunt {

// Prints the message and aborts: for broken invariants and exhausted address ranges, never for a program's errors.
[[noreturn]] void fatal(std::string_view message);

}  // namespace shunt
