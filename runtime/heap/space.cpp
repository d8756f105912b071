#include "runtime/heap/space.h"

#include <algorithm>
#include <cstring>

#include "runtime/support/lazy_memory.h"

namespace shunt {

void Space::initialize(AddressRange reserved) {
  reserved_ = reserved;
  top_ = reserved.begin;
  limit_ = reserved.begin;
  soiledEnd_ = reserved.begin;
}

uintptr_t Space::allocate(size_t size) {
  uintptr_t start = top();
  do {
    if (start + size > limit_) {
      return 0;
    }
  } while (!top_.compare_exchange_weak(start, start + size, std::memory_order_relaxed));
  if (start < soiledEnd_) {
    std::memset(pointerAt<void>(start), 0, std::min(size, soiledEnd_ - start));
  }
  return start;
}

void Space::setTop(uintptr_t top) {
  soiledEnd_ = std::max({soiledEnd_, this->top(), top});
  top_.store(top, std::memory_order_relaxed);
}

void Space::setCapacity(size_t capacity) {
  limit_ = begin() + std::min(capacity, reserved_.size);
  releaseFrom(limit_);
}

void Space::releaseFrom(uintptr_t address) {
  const uintptr_t firstPage = alignUp(std::max(address, top()), pageSize());
  const uintptr_t end = alignUp(std::max(soiledEnd_, touchedEnd_), pageSize());
  if (firstPage < end) {
    releasePages({.begin = firstPage, .size = end - firstPage});
    soiledEnd_ = std::min(soiledEnd_, firstPage);
    touchedEnd_ = firstPage;
  }
}

AddressRange Space::takeFreshPages(size_t size) {
  const uintptr_t first = alignUp(std::max({top(), soiledEnd_, touchedEnd_}), pageSize());
  touchedEnd_ = std::max(first, std::min(top() + size, reserved_.end()));
  return {.begin = first, .size = touchedEnd_ - first};
}

}  // namespace shunt
