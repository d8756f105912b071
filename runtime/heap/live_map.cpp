#include "runtime/heap/live_map.h"

#include <algorithm>

#include "runtime/support/lazy_memory.h"

namespace shunt {

LiveMap::LiveMap(AddressRange heap) {
  const size_t blockCount = heap.end() / kBlockSize;
  memory_ = reserveAnywhere(blockCount * (sizeof(*bits_) + sizeof(*destinations_)), "the map of live objects");
  bits_ = pointerAt<uint64_t>(memory_.begin);
  destinations_ = reinterpret_cast<uint32_t*>(bits_ + blockCount);
}

LiveMap::~LiveMap() {
  unreserve(memory_);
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
