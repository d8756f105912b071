#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/support/address_map.h"

namespace shunt {

// -Xmx, or a quarter of the memory that the process may use. Throws std::runtime_error if the options cannot be met.
size_t chooseMaxHeapSize(size_t requestedMaximum, size_t requestedInitial);

// Decides how large eden should be, and how full the old space may get before it is collected. Both start small, for
// the caches and for the footprint, and grow only while collecting takes a real share of the time.
class HeapSizing {
 public:
  HeapSizing() = default;
  HeapSizing(size_t initialHeapSize, size_t maxHeapSize, size_t largestEden);

  size_t maxHeapSize() const { return maxHeapSize_; }
  size_t edenSize() const { return edenSize_; }
  size_t oldLimit() const { return oldLimit_; }
  // An object is promoted once it has survived this many young collections.
  uint32_t promotionAge() const { return promotionAge_; }

  // After each young collection, with the share of the young bytes that survived, and how full their space is now.
  void noteSurvival(double survivingShare, double survivorOccupancy);
  // `timeShare` is the pause, as a part of the time since the previous collection of its kind ended.
  void noteYoungCollection(double timeShare, size_t oldUsed);
  void noteFullCollection(double timeShare);
  // A program that asks for a collection wants its memory back.
  void noteExplicitCollection() { headroom_ = kSmallestHeadroom; }
  // After a full collection, with the bytes that live or are about to be allocated.
  void setLiveSize(size_t live);

 private:
  void growEden(size_t oldUsed);

  static constexpr size_t kSmallestEden = 4 * kMiB;
  static constexpr size_t kSmallestHeadroom = 4 * kMiB;
  static constexpr uint32_t kOldestSurvivor = 4;

  size_t initialHeapSize_ = 0;
  size_t maxHeapSize_ = 0;
  size_t largestEden_ = 0;
  size_t edenSize_ = 0;
  size_t oldLimit_ = 0;
  size_t headroom_ = kSmallestHeadroom;
  uint32_t promotionAge_ = kOldestSurvivor;
  bool isSurvivalHigh_ = false;
  bool isEdenHeldBack_ = false;  // for that reason
  uint32_t costlyStreak_ = 0;
  uint32_t cheapStreak_ = 0;
};

}  // namespace shunt
