#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <utility>

#include "runtime/heap/space.h"
#include "runtime/model/types.h"

namespace shunt {

// One bit for each word of the heap, set where a live object lies. Sliding keeps objects in order, so an object's new
// address follows from the number of bits before it, and its header needs no room for one.
class LiveMap {
 public:
  // `crowded` is the part of the heap where most of what lives is expected.
  LiveMap(AddressRange heap, AddressRange crowded);
  ~LiveMap();
  LiveMap(const LiveMap&) = delete;
  LiveMap& operator=(const LiveMap&) = delete;

  bool isMarked(Ref ref) const {
    return (std::atomic_ref(bits_[blockOf(ref)]).load(std::memory_order_relaxed) & bitOf(ref)) != 0;
  }

  // Returns false if the object was marked already. Of several threads that mark it, one gets true.
  template <bool IsAlone>
  [[gnu::always_inline]] bool mark(Ref ref, size_t size) {
    const auto last = static_cast<Ref>(static_cast<uint32_t>(ref) + (size >> kRefShift) - 1);
    const bool fitsBlock = blockOf(last) == blockOf(ref);
    const uint64_t bits = ~(bitOf(ref) - 1) & (fitsBlock ? bitsUpTo(last) : kAllBits);
    if ((setBits<IsAlone>(blockOf(ref), bits) & bitOf(ref)) != 0) {
      return false;
    }
    if (!fitsBlock) [[unlikely]] {
      setBits<IsAlone>(blockOf(last), bitsUpTo(last));
      noteLongObject(ref, last);
    }
    return true;
  }

  // All that follows is for when marking is over.

  // The first live or dead word from `address` on; `end` if there is none before that.
  uintptr_t nextLive(uintptr_t address, uintptr_t end) const { return next(address, end, 0); }
  uintptr_t nextDead(uintptr_t address, uintptr_t end) const { return next(address, end, kAllBits); }

  // The end of the region around the address or, if a live object reaches beyond that, of this object.
  uintptr_t endOfRegionAt(uintptr_t address) const;

  // Sends the space's live objects to `destination`, and returns where they will end.
  uintptr_t planMove(const Space& space, uintptr_t destination);

  Ref destinationOf(Ref ref) const {
    const size_t block = blockOf(ref);
    return Ref{destinations_[block] + std::popcount(bits_[block] & (bitOf(ref) - 1))};
  }

 private:
  static constexpr uint32_t kWordsPerBlock = 64;
  static constexpr size_t kBlockSize = kWordsPerBlock * kObjectAlignment;
  // A region stays in the second-level cache while it is updated and moved.
  static constexpr size_t kRegionSize = 256 * kKiB;
  static constexpr uint64_t kAllBits = ~uint64_t{0};

  static size_t blockOf(Ref ref) { return static_cast<uint32_t>(ref) / kWordsPerBlock; }
  static uint64_t bitOf(Ref ref) { return uint64_t{1} << (static_cast<uint32_t>(ref) % kWordsPerBlock); }
  static uint64_t bitsUpTo(Ref ref) { return bitOf(ref) | (bitOf(ref) - 1); }

  // Returns the block's bits as they were.
  template <bool IsAlone>
  uint64_t setBits(size_t block, uint64_t bits) {
    if constexpr (IsAlone) {
      return std::exchange(bits_[block], bits_[block] | bits);
    } else {
      return std::atomic_ref(bits_[block]).fetch_or(bits, std::memory_order_relaxed);
    }
  }

  // The blocks between its first and its last are the object's alone.
  void noteLongObject(Ref first, Ref last) {
    for (size_t block = blockOf(first) + 1; block < blockOf(last); block++) {
      bits_[block] = kAllBits;
    }
    const size_t region = addressOf(decode(first)) / kRegionSize;
    if (addressOf(decode(last)) / kRegionSize != region) {
      overhangs_[region] = last;
    }
  }

  uintptr_t next(uintptr_t address, uintptr_t end, uint64_t inversion) const;

  // The tables start at address 0; what is not touched costs nothing.
  AddressRange memory_;
  uint64_t* bits_;
  uint32_t* destinations_;  // of each block's first live word
  Ref* overhangs_;          // for each region, the last word of the live object that reaches out of it, if there is one
};

}  // namespace shunt
