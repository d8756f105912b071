#pragma once

#include <cstdint>

namespace shunt {

// System.nanoTime and System.currentTimeMillis.
int64_t nanoTime();
int64_t currentTimeMillis();

}  // namespace shunt
