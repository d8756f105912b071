#pragma once

#include <bit>
#include <cstdint>

#include "runtime/heap/space.h"
#include "runtime/model/types.h"

namespace shunt {

// One bit for each word of the heap, set where a live object lies. Sliding keeps objects in order, so an object's new
// address follows from the number of bits before it, and its header needs no room for one.
class LiveMap {
 public:
  explicit LiveMap(AddressRange heap);
  ~LiveMap();
  LiveMap(const LiveMap&) = delete;
  LiveMap& operator=(const LiveMap&) = delete;

  bool isMarked(Ref ref) const { return (bits_[blockOf(ref)] & bitOf(ref)) != 0; }
  void markStart(Ref ref) { bits_[blockOf(ref)] |= bitOf(ref); }

  void markExtent(Ref ref, size_t size) {
    const auto last = static_cast<Ref>(static_cast<uint32_t>(ref) + (size >> kRefShift) - 1);
    uint64_t fromStart = ~(bitOf(ref) - 1);
    for (size_t block = blockOf(ref); block < blockOf(last); block++) {
      bits_[block] |= fromStart;
      fromStart = ~uint64_t{0};
    }
    bits_[blockOf(last)] |= fromStart & (bitOf(last) | (bitOf(last) - 1));
  }

  // The first live or dead word from `address` on; `end` if there is none before that.
  uintptr_t nextLive(uintptr_t address, uintptr_t end) const { return next(address, end, 0); }
  uintptr_t nextDead(uintptr_t address, uintptr_t end) const { return next(address, end, ~uint64_t{0}); }

  // Sends the space's live objects to `destination`, and returns where they will end.
  uintptr_t planMove(const Space& space, uintptr_t destination);

  Ref destinationOf(Ref ref) const {
    const size_t block = blockOf(ref);
    return Ref{destinations_[block] + std::popcount(bits_[block] & (bitOf(ref) - 1))};
  }

 private:
  static constexpr uint32_t kWordsPerBlock = 64;
  static constexpr size_t kBlockSize = kWordsPerBlock * kObjectAlignment;

  static size_t blockOf(Ref ref) { return static_cast<uint32_t>(ref) / kWordsPerBlock; }
  static uint64_t bitOf(Ref ref) { return uint64_t{1} << (static_cast<uint32_t>(ref) % kWordsPerBlock); }

  uintptr_t next(uintptr_t address, uintptr_t end, uint64_t inversion) const;

  // Both tables start at address 0; what is not touched costs nothing.
  AddressRange memory_;
  uint64_t* bits_;
  uint32_t* destinations_;  // of each block's first live word
};

}  // namespace shunt
