#include "interp/step_space.h"

#include <cstring>
#include <mutex>

#include "runtime/model/loader.h"
#include "runtime/model/unloading.h"
#include "runtime/support/block_map.h"
#include "runtime/support/lazy_memory.h"
#include "runtime/support/options.h"

namespace shunt::interp {
namespace {

// The range holds the steps, and then their origins. Tables take the place of steps.
static_assert(kMaxSteps * (sizeof(Step) + sizeof(Origin)) <= kInterpretedCodeRange.size);

// The boot loader's methods may go this far beyond the limit, so that a program can still handle the error.
constexpr size_t kLibrarySlack = kMaxSteps / 16;

std::mutex stepsMutex;
BlockMap<kMaxSteps> owners;  // each step belongs to a RegisterCode, named by its address

Step* stepAt(uint32_t index) {
  return sharedStep(SharedStep::Prepare) + index;
}

void clear(void* begin, size_t size) {
  constexpr size_t kSmallestReleasedSize = 64 * kKiB;
  std::memset(begin, 0, size);
  if (size >= kSmallestReleasedSize) {
    releasePages({.begin = addressOf(begin), .size = size});
  }
}

void freeDyingSteps() {
  const std::scoped_lock lock(stepsMutex);
  owners.sweep([](uint32_t owner) { return isDying(owner); },
               [](uint32_t first, uint32_t count) {
                 clear(stepAt(first), count * sizeof(Step));
                 clear(&originOf(stepAt(first)), count * sizeof(Origin));
               });
}

const UnloadingListener stepSweeper(freeDyingSteps, UnloadingListener::Round::Second);

}  // namespace

void reserveStepSpace() {
  reserveFixed(kInterpretedCodeRange, "the interpreter's code");
  owners.assign(0, static_cast<uint32_t>(SharedStep::Count), lowAddressOf(stepAt(0)));
}

bool hasRoomForSteps(const Method& method) {
  const size_t limit = options.interpreterCodeKiB * kKiB / sizeof(Step);
  const std::scoped_lock lock(stepsMutex);
  return owners.used() < limit + (method.holder->loader->isBoot() ? kLibrarySlack : 0);
}

std::span<Step> allocateSteps(const RegisterCode& code, size_t count) {
  if (count == 0) {
    return {};
  }
  const std::scoped_lock lock(stepsMutex);
  const std::optional<uint32_t> first = owners.findGap(count);
  if (!first) {
    fatal("the interpreter has used up even its reserve for code");
  }
  owners.assign(*first, count, lowAddressOf(&code));
  return {stepAt(*first), count};
}

}  // namespace shunt::interp
