#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "runtime/heap/crew.h"
#include "runtime/support/address_map.h"

namespace shunt {

// The free part of a space that a young collection copies into.
struct alignas(kMemberAlignment) CopyRoom {
  std::atomic<uintptr_t> top;
  uintptr_t limit;
  bool isOld;
};

// One worker's piece of that. A worker that is alone packs its objects tightly. Several leave gaps, which are zeroed.
class CopyBuffer {
 public:
  // The most that gaps can add, if a whole crew copies so many bytes to two rooms.
  static size_t largestWaste(size_t copiedBytes);

  explicit CopyBuffer(CopyRoom& room) : room_(room) {}

  // 0 if the room is too full.
  [[gnu::always_inline]] uintptr_t allocate(size_t size) {
    const uintptr_t address = top_;
    if (address + size > limit_) [[unlikely]] {
      return allocateSlowly(size);
    }
    top_ = address + size;
    // An atomic instruction waits for all earlier stores, so those must not miss.
    __builtin_prefetch(pointerAt<void>(address + kPrefetchDistance), 1);
    return address;
  }

  // Gives up what has not been used.
  void retire();

 private:
  static constexpr size_t kPrefetchDistance = 512;

  uintptr_t allocateSlowly(size_t size);
  AddressRange claim(size_t least, size_t most);
  void returnRestIfOnTop();

  CopyRoom& room_;
  uintptr_t top_ = 0;
  uintptr_t limit_ = 0;
};

}  // namespace shunt
