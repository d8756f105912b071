#include "runtime/support/arena.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "runtime/support/fatal.h"

namespace shunt {
namespace {

// Most loaders define one small class, so chunks start small and double.
constexpr size_t kFirstChunkSize = 2 * kKiB;
constexpr size_t kLargestChunkSize = 256 * kKiB;
constexpr size_t kChunkAlignment = 64;

// Guards every arena, since an arena holds no lock of its own.
std::mutex arenaMutex;
size_t usedBytes = 0;

uintptr_t takeChunk(size_t size) {
  if (usedBytes == 0) {
    reserveFixed(kMetadataRange, "class metadata");
  }
  if (size > kMetadataRange.size - usedBytes) {
    fatal(fmt::format("class metadata has outgrown its {} MiB", kMetadataRange.size / kMiB));
  }
  const uintptr_t chunk = kMetadataRange.begin + usedBytes;
  usedBytes += alignUp(size, kChunkAlignment);
  return chunk;
}

}  // namespace

Arena& Arena::create() {
  const std::scoped_lock lock(arenaMutex);
  const uintptr_t chunk = takeChunk(kFirstChunkSize);
  auto* arena = new (pointerAt<void>(chunk)) Arena();
  arena->top_ = chunk + sizeof(Arena);
  arena->limit_ = chunk + kFirstChunkSize;
  arena->nextChunkSize_ = 2 * kFirstChunkSize;
  return *arena;
}

Arena& Arena::permanent() {
  static Arena& arena = create();
  return arena;
}

AddressRange Arena::usedRange() {
  const std::scoped_lock lock(arenaMutex);
  return {.begin = kMetadataRange.begin, .size = usedBytes};
}

void* Arena::allocate(size_t size, size_t alignment) {
  const std::scoped_lock lock(arenaMutex);
  if (alignUp(top_, alignment) + size > limit_) {
    // A large request gets a chunk to itself, so that the rest of the current one is not wasted.
    if (size + alignment > nextChunkSize_ / 2) {
      return pointerAt<void>(alignUp(takeChunk(size + alignment), alignment));
    }
    top_ = takeChunk(nextChunkSize_);
    limit_ = top_ + nextChunkSize_;
    nextChunkSize_ = std::min(2 * nextChunkSize_, kLargestChunkSize);
  }
  const uintptr_t start = alignUp(top_, alignment);
  top_ = start + size;
  return pointerAt<void>(start);
}

}  // namespace shunt
