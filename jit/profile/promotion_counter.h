#pragma once

#include <cstdint>
#include <optional>

#include "jit/ir/runtime_function.h"
#include "jit/profile/method_profile.h"

namespace shunt::jit {

// Baseline code counts one down at its entry, and one in each of its loops, the inlined ones too.
struct PromotionCounter {
  Countdown countdown;      // first, so that a Countdown node can name the whole
  int32_t lastSeen;         // what remained when an inner loop last looked
  PromotionCounter* outer;  // of the loop around this one, else of the entry; null for the entry and in a loop's code
  Method* method;
  std::optional<uint32_t> loop;
  MethodProfile* profile;  // that this copy of the method counts in

  void restart(uint32_t runs) {
    countdown.remaining = static_cast<int32_t>(runs) - 1;
    lastSeen = countdown.remaining;
  }
};

}  // namespace shunt::jit
