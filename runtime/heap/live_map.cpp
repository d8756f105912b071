#include "runtime/heap/live_map.h"

#include <algorithm>
#include <span>

#include "runtime/support/lazy_memory.h"

namespace shunt {
namespace {

template <typename Entry>
void preferHugePagesWithin(std::span<Entry> entries) {
  const uintptr_t begin = alignUp(addressOf(entries.data()), pageSize());
  const uintptr_t end = addressOf(entries.data()) + entries.size_bytes();
  if (begin < end) {
    preferHugePages({.begin = begin, .size = end - begin});
  }
}

}  // namespace

LiveMap::LiveMap(AddressRange heap, AddressRange crowded) {
  const size_t blockCount = heap.end() / kBlockSize;
  const size_t regionCount = heap.end() / kRegionSize;
  const size_t size = (blockCount * (sizeof(*bits_) + sizeof(*destinations_))) + (regionCount * sizeof(*overhangs_));
  memory_ = reserveAnywhere(size, "the map of live objects");
  bits_ = pointerAt<uint64_t>(memory_.begin);
  destinations_ = reinterpret_cast<uint32_t*>(bits_ + blockCount);
  overhangs_ = reinterpret_cast<Ref*>(destinations_ + blockCount);

  // The tables are read at random, which small pages make slow. Only a large heap's part fills a huge one.
  const size_t firstBlock = crowded.begin / kBlockSize;
  preferHugePagesWithin(std::span(bits_ + firstBlock, crowded.size / kBlockSize));
  preferHugePagesWithin(std::span(destinations_ + firstBlock, crowded.size / kBlockSize));
}

LiveMap::~LiveMap() {
  unreserve(memory_);
}

uintptr_t LiveMap::endOfRegionAt(uintptr_t address) const {
  const Ref lastWord = overhangs_[address / kRegionSize];
  return lastWord != Ref::Null ? addressOf(decode(lastWord)) + kObjectAlignment : alignUp(address + 1, kRegionSize);
}

uintptr_t LiveMap::planMove(const Space& space, uintptr_t destination) {
  for (size_t block = space.begin() / kBlockSize; block * kBlockSize < space.top(); block++) {
    if (bits_[block] != 0) {
      destinations_[block] = destination >> kRefShift;
      destination += std::popcount(bits_[block]) * kObjectAlignment;
    }
  }
  return destination;
}

uintptr_t LiveMap::next(uintptr_t address, uintptr_t end, uint64_t inversion) const {
  while (address < end) {
    const uint64_t ahead = (bits_[address / kBlockSize] ^ inversion) >> (address % kBlockSize / kObjectAlignment);
    if (ahead != 0) {
      return std::min(address + (std::countr_zero(ahead) * kObjectAlignment), end);
    }
    address = alignUp(address + 1, kBlockSize);
  }
  return end;
}

}  // namespace shunt
