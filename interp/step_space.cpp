#include "interp/step_space.h"

#include <atomic>

namespace shunt::interp {
namespace {

// The range holds the steps, then their origins, then tables.
constexpr size_t kDataOffset = kMaxSteps * (sizeof(Step) + sizeof(Origin));
static_assert(kDataOffset < kInterpretedCodeRange.size);

std::atomic<size_t> stepsUsed = static_cast<size_t>(SharedStep::Count);
std::atomic<size_t> dataEnd = kDataOffset;

size_t claim(std::atomic<size_t>& used, size_t amount, size_t limit) {
  const size_t start = used.fetch_add(amount, std::memory_order_relaxed);
  if (start + amount > limit) {
    fatal("the interpreter has no room for more code");
  }
  return start;
}

}  // namespace

void reserveStepSpace() {
  reserveFixed(kInterpretedCodeRange, "the interpreter's code");
}

std::span<Step> allocateSteps(size_t count) {
  return {sharedStep(SharedStep::Prepare) + claim(stepsUsed, count, kMaxSteps), count};
}

void* allocateStepData(size_t size) {
  const size_t offset = claim(dataEnd, alignUp(size, alignof(void*)), kInterpretedCodeRange.size);
  return pointerAt<void>(kInterpretedCodeRange.begin + offset);
}

}  // namespace shunt::interp
