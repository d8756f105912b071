#pragma once

#include <string_view>

namespace shunt {

// The first time that the heap or the room for classes runs out, does what the options ask, which may end the process.
void noteOutOfMemory(std::string_view message);

}  // namespace shunt
