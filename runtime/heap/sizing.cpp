#include "runtime/heap/sizing.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "runtime/heap/generations.h"
#include "runtime/support/lazy_memory.h"
#include "runtime/support/machine.h"

namespace shunt {
namespace {

constexpr size_t kSmallestHeap = 2 * kMiB;
// The rest of the range is for the young spaces.
constexpr size_t kLargestHeap = kHeapRange.size - (128 * kMiB);

constexpr double kCostlyShare = 0.04;
constexpr double kCheapShare = 0.004;
// One long pause may only mean that the collector lost its processor.
constexpr uint32_t kCostlyStreak = 2;
constexpr uint32_t kCheapStreak = 16;

constexpr double kHighSurvival = 0.3;
constexpr double kCrowdedOccupancy = 0.5;

// Eden outgrows this only along with the old space.
constexpr size_t kModestEden = 32 * kMiB;
constexpr size_t kOldPerHeldBackEden = 6;
constexpr size_t kLargestHeadroom = 64 * kMiB;

}  // namespace

size_t chooseMaxHeapSize(size_t requestedMaximum, size_t requestedInitial) {
  size_t maximum = requestedMaximum;
  if (maximum == 0) {
    maximum =
        std::max(std::clamp(defaultMaxHeapSize(availableMemory()), kSmallestHeap, kLargestHeap), requestedInitial);
  }
  if (requestedInitial > maximum) {
    throw std::runtime_error("Initial heap size set to a larger value than the maximum heap size");
  }
  if (maximum < kSmallestHeap) {
    throw std::runtime_error(fmt::format("Too small maximum heap: the least is {} MiB", kSmallestHeap / kMiB));
  }
  if (maximum > kLargestHeap) {
    throw std::runtime_error(fmt::format("Too large heap: the most is {} MiB", kLargestHeap / kMiB));
  }
  return alignUp(maximum, pageSize());
}

HeapSizing::HeapSizing(size_t initialHeapSize, size_t maxHeapSize, size_t largestEden)
    : initialHeapSize_(initialHeapSize),
      maxHeapSize_(maxHeapSize),
      largestEden_(largestEden),
      edenSize_(std::min(kSmallestEden, largestEden)) {
  setLiveSize(0);
}

void HeapSizing::noteSurvival(double survivingShare, double survivorOccupancy) {
  isSurvivalHigh_ = survivingShare > kHighSurvival;
  isEdenHeldBack_ = isEdenHeldBack_ && isSurvivalHigh_;
  // When survivors crowd their space, copying them again would push out younger ones, which are likelier to die.
  promotionAge_ = survivorOccupancy > kCrowdedOccupancy ? 1 : std::min(promotionAge_ + 1, kOldestSurvivor);
}

void HeapSizing::noteYoungCollection(double timeShare, size_t oldUsed) {
  costlyStreak_ = timeShare > kCostlyShare ? costlyStreak_ + 1 : 0;
  cheapStreak_ = timeShare < kCheapShare ? cheapStreak_ + 1 : 0;
  if (costlyStreak_ >= kCostlyStreak) {
    growEden(oldUsed);
  } else if (cheapStreak_ >= kCheapStreak && edenSize_ > kSmallestEden) {
    edenSize_ = std::max(alignUp(edenSize_ / 2, kHugePageSize), kSmallestEden);
    cheapStreak_ = 0;
  }
}

// Where much survives, a larger eden would mostly make the pauses longer, and take memory twice: there and in the copy.
void HeapSizing::growEden(size_t oldUsed) {
  const size_t doubled = 2 * edenSize_;
  const size_t alwaysAllowed = std::max(kModestEden, initialHeapSize_ / 4);
  if (doubled > std::max(alwaysAllowed, oldUsed)) {
    return;
  }
  isEdenHeldBack_ = isSurvivalHigh_ && doubled > std::max(alwaysAllowed, oldUsed / kOldPerHeldBackEden);
  if (!isEdenHeldBack_) {
    edenSize_ = std::min(doubled, largestEden_);
    costlyStreak_ = 0;
  }
}

void HeapSizing::noteFullCollection(double timeShare) {
  if (timeShare > kCostlyShare) {
    headroom_ = std::min(2 * headroom_, kLargestHeadroom);
  } else if (timeShare < kCheapShare) {
    headroom_ = std::max(headroom_ / 2, kSmallestHeadroom);
  }
}

// Room in proportion to what lives keeps the cost of each promoted byte constant. Part of what is free is left to eden.
void HeapSizing::setLiveSize(size_t live) {
  // What eden does without buys fewer full collections.
  const size_t proportionalRoom = isEdenHeldBack_ ? live : live / 4 * 3;
  const size_t wanted = std::max(live + std::max(headroom_, proportionalRoom), initialHeapSize_);
  const size_t free = maxHeapSize_ - std::min(live, maxHeapSize_);
  oldLimit_ = std::min(wanted, maxHeapSize_ - std::min(free / 4, edenSize_));
}

}  // namespace shunt
