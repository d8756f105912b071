#pragma once

#include <cstdint>

namespace shunt {

// Odd numbers near 2^32 and 2^64 over the golden ratio. Multiplying by one spreads any keys over the high bits.
inline constexpr uint32_t kHashMultiplier32 = 0x9E37'79B1;
inline constexpr uint64_t kHashMultiplier64 = 0x9E37'79B9'7F4A'7C15;

}  // namespace shunt
