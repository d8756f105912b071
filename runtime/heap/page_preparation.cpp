#include "runtime/heap/page_preparation.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <thread>

#include "runtime/heap/generations.h"
#include "runtime/support/machine.h"

namespace shunt {
namespace {

// For less, the time saved is not worth the memory that might go unused.
constexpr size_t kLeastPromoted = 8 * kMiB;

// In pieces, because the kernel keeps other threads from mapping memory during each.
void populate(AddressRange range) {
  for (uintptr_t piece = range.begin; piece < range.end(); piece += kHugePageSize) {
    madvise(pointerAt<void>(piece), std::min(kHugePageSize, range.end() - piece), MADV_POPULATE_WRITE);
  }
}

}  // namespace

void prepareFreshPages(size_t promotedBytes) {
  static const bool hasSpareCore = availableProcessors() > 1;
  if (promotedBytes < kLeastPromoted || !hasSpareCore) {
    return;
  }
  Space& survivors = generations.emptySurvivors();
  const std::array ranges{generations.eden.takeFreshPages(generations.eden.capacity()),
                          survivors.takeFreshPages(survivors.capacity()),
                          generations.old.takeFreshPages(promotedBytes)};
  try {
    std::thread([ranges] { std::ranges::for_each(ranges, populate); }).detach();
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): whoever fills the pages touches them then
  }
}

}  // namespace shunt
