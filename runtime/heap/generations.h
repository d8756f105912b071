#pragma once

#include <array>
#include <span>

#include "runtime/heap/barrier.h"
#include "runtime/heap/space.h"

namespace shunt {

inline constexpr size_t kCardSize = size_t{1} << kCardShift;
inline constexpr size_t kHugePageSize = 2 * kMiB;

// The heap's spaces, in address order:   | old | survivors 0 | eden | survivors 1 |
// So one compare tells young from old or null, and eden forms one range with either survivor space.
// The old space reserves all of -Xmx, and the spaces together never hold more: whatever is promoted fits.
class Generations {
 public:
  void initialize(size_t maxHeapSize);

  AddressRange reserved() const { return {.begin = old.begin(), .size = survivors_[1].reserved().end() - old.begin()}; }
  bool isYoung(Ref ref) const { return ref >= firstYoung_; }
  size_t used() const { return old.used() + survivors_[0].used() + eden.used() + survivors_[1].used(); }
  std::array<Space*, 4> spaces() { return {&old, survivors_.data(), &eden, &survivors_[1]}; }

  Space& survivors() { return survivors_[occupied_]; }
  Space& emptySurvivors() { return survivors_[1 - occupied_]; }
  void swapSurvivors() { occupied_ = 1 - occupied_; }
  void setEdenCapacity(size_t capacity);

  // Every old object is recorded, so that a card can be scanned without walking up to it. So is a gap: zeroed words
  // that a young collection has left between objects.
  void recordOldObject(uintptr_t address, size_t size) {
    for (uintptr_t card = alignUp(address, kCardSize); card < address + size; card += kCardSize) {
      ownerOfCard(card) = encode(pointerAt<Object>(address));
    }
  }
  std::span<Ref> cardOwners() const { return {cardOwners_, alignUp(old.used(), kCardSize) >> kCardShift}; }
  // The object or the gap that holds the first byte of this card of the old space.
  Ref& ownerOfCard(uintptr_t card) { return cardOwners_[(card - kHeapRange.begin) >> kCardShift]; }

  // Lowers the space's top. Under -XX:+StressGC it poisons what was above.
  static void vacate(Space& space, uintptr_t newTop);

  Space old;
  Space eden;

 private:
  std::array<Space, 2> survivors_;
  uint32_t occupied_ = 0;
  Ref firstYoung_ = Ref::Null;
  Ref* cardOwners_ = nullptr;
};

inline constinit Generations generations;

}  // namespace shunt
