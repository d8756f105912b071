#pragma once

#include <cstdint>
#include <map>

namespace shunt {

struct Method;

// A stack map may declare a word of the operand stack as `top`, and so join paths that have different types there. No
// instruction can take such a word, or reach those under it. By the bci of each such frame: the words above it.
using UsableStacks = std::map<uint32_t, uint32_t>;

// Empty if the stack map has no such frame, or cannot be read.
UsableStacks findUsableStacks(const Method& method);

}  // namespace shunt
