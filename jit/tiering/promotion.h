#pragma once

#include "jit/profile/promotion_counter.h"

// What to optimize when a counter in baseline code has run out. These restart it, and reach no safepoint.
namespace shunt::jit {

void promoteMethod(PromotionCounter& entry);
// Whether the frame should now leave for the loop's optimized code.
bool promoteLoop(PromotionCounter& loop);

}  // namespace shunt::jit
