#include "runtime/heap/generations.h"

#include <algorithm>
#include <cstring>

#include "runtime/support/lazy_memory.h"
#include "runtime/support/options.h"

namespace shunt {
namespace {

constexpr size_t kLargestEden = 512 * kMiB;
constexpr size_t kHeapPerEden = 4;
constexpr size_t kEdenPerSurvivorSpace = 4;

// An old or survivor space that stays below this pays for no page that it does not use.
constexpr size_t kSmallPagedPart = 8 * kMiB;

// As a class word or a reference, four of these lead to no class and no object.
constexpr int kPoison = 0x01;

// The very largest heaps leave few addresses to the young spaces.
size_t edenReservation(size_t maxHeapSize) {
  const size_t addressesLeft = kHeapRange.size - maxHeapSize;
  return alignUp(std::min({maxHeapSize / kHeapPerEden, kLargestEden, addressesLeft / 2}), kHugePageSize);
}

size_t survivorReservation(size_t maxHeapSize) {
  return alignUp(edenReservation(maxHeapSize) / kEdenPerSurvivorSpace, kHugePageSize);
}

size_t reservationFor(size_t maxHeapSize) {
  return alignUp(maxHeapSize, kHugePageSize) + edenReservation(maxHeapSize) + (2 * survivorReservation(maxHeapSize));
}

}  // namespace

void Generations::initialize(size_t maxHeapSize) {
  reserveFixed({.begin = kHeapRange.begin, .size = reservationFor(maxHeapSize)}, "the heap");
  reserveFixed(kCardTableRange, "the card table");

  old.initialize({.begin = kHeapRange.begin, .size = alignUp(maxHeapSize, kHugePageSize)});
  survivors_[0].initialize({.begin = old.reserved().end(), .size = survivorReservation(maxHeapSize)});
  eden.initialize({.begin = survivors_[0].reserved().end(), .size = edenReservation(maxHeapSize)});
  survivors_[1].initialize({.begin = eden.reserved().end(), .size = survivorReservation(maxHeapSize)});
  firstYoung_ = encode(pointerAt<Object>(old.reserved().end()));

  const size_t cardCount = old.reserved().size >> kCardShift;
  cardOwners_ = pointerAt<Ref>(reserveAnywhere(cardCount * sizeof(Ref), "the starts of old objects").begin);
  for (const Space* space : {&old, survivors_.data(), &survivors_[1]}) {
    if (space->reserved().size > kSmallPagedPart) {
      preferHugePages({.begin = space->begin() + kSmallPagedPart, .size = space->reserved().size - kSmallPagedPart});
    }
  }
}

void Generations::setEdenCapacity(size_t capacity) {
  eden.setCapacity(capacity);
  for (Space& space : survivors_) {
    space.setCapacity(capacity / kEdenPerSurvivorSpace);
  }
}

void Generations::vacate(Space& space, uintptr_t newTop) {
  if (options.stressGC && newTop < space.top()) {
    std::memset(pointerAt<void>(newTop), kPoison, space.top() - newTop);
  }
  space.setTop(newTop);
}

void dirtyCards(const void* begin, size_t bytes) {
  if (bytes != 0) {
    uint8_t* first = &cardOf(begin);
    uint8_t* last = &cardOf(static_cast<const std::byte*>(begin) + bytes - 1);
    std::fill(first, last + 1, kDirtyCard);
  }
}

}  // namespace shunt
