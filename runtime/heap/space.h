#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "runtime/support/address_map.h"

namespace shunt {

// A run of addresses that is filled from the bottom. Only `allocate` may be called outside a safepoint.
//   | begin ... used ... top | free ... limit | ... end of the reservation |
class Space {
 public:
  void initialize(AddressRange reserved);

  AddressRange reserved() const { return reserved_; }
  uintptr_t begin() const { return reserved_.begin; }
  uintptr_t top() const { return top_.load(std::memory_order_relaxed); }
  uintptr_t limit() const { return limit_; }
  size_t used() const { return top() - begin(); }
  size_t capacity() const { return limit_ - begin(); }

  // The address of zeroed memory, or 0 if it does not fit. Thread-safe.
  uintptr_t allocate(size_t size);

  // For a collector, which has filled or emptied the space up to here.
  void setTop(uintptr_t top);
  // Gives back the memory beyond the new limit.
  void setCapacity(size_t capacity);
  void releaseFrom(uintptr_t address);
  // Those pages of the next so many free bytes that nothing has touched. The caller is going to.
  AddressRange takeFreshPages(size_t size);

 private:
  AddressRange reserved_{};
  std::atomic<uintptr_t> top_ = 0;
  uintptr_t limit_ = 0;
  uintptr_t soiledEnd_ = 0;   // free memory from here on is zero already
  uintptr_t touchedEnd_ = 0;  // beyond soiledEnd_, pages up to here take memory all the same
};

}  // namespace shunt
