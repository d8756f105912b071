#pragma once

#include <cstdint>
#include <span>

namespace shunt::fuzz {

// Each target defines this. To refuse the input with the reader's own error is fine; anything else is a finding.
void consume(std::span<const uint8_t> input);

// For the readers that want a path: a file in memory, which holds the bytes until the next call.
const char* pathOfFileWith(std::span<const uint8_t> bytes);

}  // namespace shunt::fuzz
