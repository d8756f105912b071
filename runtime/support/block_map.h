#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>

namespace shunt {

// Shares out a range in runs of equal blocks, and knows the owner of each block. Owners die in batches, so there is no
// list of free runs to keep: one sweep frees them, and allocation takes the first gap that fits.
// All zero bytes are an empty map. Callers serialise all but `ownerOf`.
template <uint32_t Capacity>
class BlockMap {
 public:
  static constexpr uint32_t kNoOwner = 0;

  // The first of `count` adjacent blocks, if there is such a gap.
  std::optional<uint32_t> findGap(uint32_t count) {
    uint32_t& cursor = cursors_[std::bit_width(count)];
    const auto first = owners_.begin();
    cursor = std::search_n(first + cursor, first + top_, count, kNoOwner) - first;
    return count <= Capacity - cursor ? std::optional(cursor) : std::nullopt;
  }

  void assign(uint32_t first, uint32_t count, uint32_t owner) {
    std::fill_n(owners_.begin() + first, count, owner);
    top_ = std::max(top_, first + count);
    used_ += count;
  }

  // Frees the blocks of the dead owners, and calls `visitFreed(first, count)` for each run of them.
  template <typename Predicate, typename Visitor>
  void sweep(Predicate isDead, Visitor visitFreed) {
    const auto isFreed = [&](uint32_t owner) { return owner != kNoOwner && isDead(owner); };
    const auto first = owners_.begin();
    const auto top = first + top_;
    for (auto begin = std::find_if(first, top, isFreed); begin != top; begin = std::find_if(begin, top, isFreed)) {
      const auto count = static_cast<uint32_t>(std::find_if_not(begin, top, isFreed) - begin);
      std::fill_n(begin, count, kNoOwner);
      used_ -= count;
      visitFreed(static_cast<uint32_t>(begin - first), count);
    }
    while (top_ != 0 && owners_[top_ - 1] == kNoOwner) {
      top_--;
    }
    cursors_.fill(0);
  }

  uint32_t ownerOf(uint32_t block) const { return owners_[block]; }
  uint32_t used() const { return used_; }
  // No block from here on has an owner.
  uint32_t top() const { return top_; }

 private:
  uint32_t top_;
  uint32_t used_;
  // By the magnitude of a request: where the last search for one ended. So searching costs one pass for each sweep.
  std::array<uint32_t, 33> cursors_;
  std::array<uint32_t, Capacity> owners_;
};

}  // namespace shunt
