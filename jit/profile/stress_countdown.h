#pragma once

#include <cstdint>

#include "runtime/support/arena.h"
#include "runtime/support/options.h"

namespace shunt::jit {

// For -XX:+StressDeopt: all guards count it down, on all threads and without synchronisation.
struct StressCountdown {
  int32_t remaining = static_cast<int32_t>(options.stressInterval);

  void restart() { *this = {}; }
};

inline StressCountdown& stressCountdown() {
  static StressCountdown& countdown = *Arena::permanent().make<StressCountdown>();
  return countdown;
}

}  // namespace shunt::jit
