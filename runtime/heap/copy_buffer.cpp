#include "runtime/heap/copy_buffer.h"

#include <algorithm>
#include <cstring>

#include "runtime/heap/generations.h"

namespace shunt {
namespace {

constexpr size_t kBufferSize = 64 * kKiB;
// A buffer with more left is kept, and the object that does not fit goes beside it.
constexpr size_t kLargestRest = 256;

}  // namespace

// Each buffer leaves a rest, and the last ones may be nearly empty.
size_t CopyBuffer::largestWaste(size_t copiedBytes) {
  constexpr size_t kLastBuffers = 2 * Crew::kLargestSize;
  return (copiedBytes / (kBufferSize - kLargestRest) * kLargestRest) + (kLastBuffers * (kBufferSize + kLargestRest));
}

uintptr_t CopyBuffer::allocateSlowly(size_t size) {
  returnRestIfOnTop();
  if (size > kBufferSize || limit_ - top_ > kLargestRest) {
    return claim(size, size).begin;
  }
  retire();
  const AddressRange buffer = claim(size, kBufferSize);
  if (buffer.size != 0) {
    top_ = buffer.begin + size;
    limit_ = buffer.end();
  }
  return buffer.begin;
}

// Empty, and at address 0, if there is not even the least.
AddressRange CopyBuffer::claim(size_t least, size_t most) {
  uintptr_t begin = room_.top.load(std::memory_order_relaxed);
  while (begin + least <= room_.limit) {
    const size_t size = std::min(most, room_.limit - begin);
    if (room_.top.compare_exchange_weak(begin, begin + size, std::memory_order_relaxed)) {
      return {.begin = begin, .size = size};
    }
  }
  return {};
}

void CopyBuffer::returnRestIfOnTop() {
  uintptr_t end = limit_;
  if (top_ != limit_ && room_.top.compare_exchange_strong(end, top_, std::memory_order_relaxed)) {
    limit_ = top_;
  }
}

void CopyBuffer::retire() {
  returnRestIfOnTop();
  if (top_ != limit_) {
    std::memset(pointerAt<void>(top_), 0, limit_ - top_);
    if (room_.isOld) {
      generations.recordOldObject(top_, limit_ - top_);
    }
    top_ = limit_;
  }
}

}  // namespace shunt
