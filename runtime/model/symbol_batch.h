#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "runtime/model/symbol.h"

namespace shunt {

// Interning waits mostly for memory. With all of a class's names at hand, those waits overlap.
std::vector<const Symbol*> internAll(std::span<const std::string_view> texts);

}  // namespace shunt
