#include "jit/tiering/promotion.h"

#include <algorithm>

#include "jit/tiering/versions.h"

namespace shunt::jit {
namespace {

// While its code is being compiled, a counter runs out this many times for each threshold. Each time adds to the heat.
constexpr uint32_t kLooksPerThreshold = 8;
// What has come round this often during one count of an inner loop will soon come round again.
constexpr int32_t kFewRuns = 3;

Readiness request(const PromotionCounter& counter) {
  return requestOptimized(*counter.method, counter.loop, counter.profile);
}

void restart(PromotionCounter& counter, Readiness readiness) {
  const uint32_t threshold = counter.loop ? options.optimizeLoopThreshold : options.optimizeCallThreshold;
  counter.restart(readiness == Readiness::Compiling ? std::max(threshold / kLooksPerThreshold, 1U) : threshold);
}

// Code that is entered from further out keeps its loops nested, and serves more of the program.
PromotionCounter& outermostBusy(PromotionCounter& loop) {
  PromotionCounter* busy = &loop;
  for (PromotionCounter* outer = loop.outer; outer != nullptr; outer = outer->outer) {
    const int32_t remaining = outer->countdown.remaining;
    if (int64_t{std::exchange(outer->lastSeen, remaining)} - remaining >= kFewRuns) {
      busy = outer;
    }
  }
  return *busy;
}

const PromotionCounter& outermost(const PromotionCounter& counter) {
  const PromotionCounter* result = &counter;
  while (result->outer != nullptr) {
    result = result->outer;
  }
  return *result;
}

}  // namespace

void promoteMethod(PromotionCounter& entry) {
  restart(entry, request(entry));
}

bool promoteLoop(PromotionCounter& loop) {
  // A method with a hot loop deserves optimizing for its next call, whatever becomes of this one.
  if (const PromotionCounter& entry = outermost(loop); !entry.loop) {
    request(entry);
  }
  PromotionCounter& busy = outermostBusy(loop);
  if (!busy.loop || !options.useOnStackReplacement) {
    loop.restart(options.optimizeLoopThreshold);
    return false;
  }
  const Readiness readiness = request(busy);
  if (&busy == &loop) {
    restart(loop, readiness);
    return readiness == Readiness::Ready;
  }
  if (readiness == Readiness::Ready) {
    busy.restart(1);
  }
  loop.restart(options.optimizeLoopThreshold);
  return false;
}

}  // namespace shunt::jit
