#pragma once

#include <chrono>
#include <cstdint>

namespace shunt {

// When the VM's library was loaded.
inline const auto vmStart = std::chrono::steady_clock::now();
inline const auto vmStartDate = std::chrono::system_clock::now();

inline std::chrono::nanoseconds uptime() {
  return std::chrono::steady_clock::now() - vmStart;
}

inline int64_t wholeMilliseconds(std::chrono::nanoseconds time) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(time).count();
}

}  // namespace shunt
