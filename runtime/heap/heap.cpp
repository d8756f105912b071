#include "runtime/heap/heap.h"

#include <algorithm>

#include "runtime/heap/collection.h"
#include "runtime/heap/critical_regions.h"
#include "runtime/heap/generations.h"
#include "runtime/heap/metadata_room.h"
#include "runtime/heap/object_layout.h"
#include "runtime/support/options.h"
#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

// A buffer doubles at each refill. The largest is still in the first-level cache after it has been zeroed.
constexpr uint32_t kSmallestBuffer = kKiB;
constexpr uint32_t kLargestBuffer = 32 * kKiB;
// A larger object is allocated by itself, which bounds what is wasted at the end of a buffer.
constexpr size_t kLargestBuffered = 2 * kKiB;
// Under stress each refill is a chance to collect. Room for a few objects keeps inline allocation in use.
constexpr size_t kLargestStressSpare = 64;

bool isStressed = false;
std::atomic<uint64_t> stressChances = 0;

// System.gc is only a request, and the thread in a critical region may be waiting for the one that makes it.
constexpr std::chrono::seconds kExplicitPatience{1};

size_t nextBufferSize(Thread& thread, size_t objectSize) {
  if (isStressed) {
    return objectSize + (std::min<size_t>(options.stressInterval / 2, kLargestStressSpare) & ~(kObjectAlignment - 1));
  }
  thread.bufferSize = std::clamp(std::bit_ceil(thread.bufferSize + 1), kSmallestBuffer, kLargestBuffer);
  return std::max<size_t>(thread.bufferSize, objectSize);
}

uintptr_t allocateFromNewBuffer(Thread& thread, size_t size) {
  const size_t bufferSize = nextBufferSize(thread, size);
  const uintptr_t buffer = generations.eden.allocate(bufferSize);
  if (buffer != 0) {
    thread.dropBuffer();
    thread.activity.claimedBytes += bufferSize;
    thread.allocationTop = buffer + size;
    thread.allocationLimit = buffer + bufferSize;
  }
  return buffer;
}

// Of the threads that find the heap full at once, one collects.
uintptr_t allocateAfterCollecting(Thread& thread, size_t size) {
  const CollectionPermit permit(thread, std::nullopt);
  uintptr_t address = allocateWithoutCollecting(size);
  if (address == 0 && permit.isGranted()) {
    runAtSafepoint(thread, [&] { address = collectAndAllocate(size); });
  }
  return address;
}

// Marsaglia's xorshift, seeded by the thread's id so that a run can be repeated.
uint32_t nextHash(Thread& thread) {
  constexpr uint32_t kGoldenRatio = 0x9E37'79B9;
  uint32_t state = thread.hashState != 0 ? thread.hashState : thread.id * kGoldenRatio;
  do {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
  } while (state >> mark::kHashShift == 0);
  thread.hashState = state;
  return state >> mark::kHashShift;
}

}  // namespace

void markHeapBooted() {
  noteMetadataAtBoot();
  isStressed = options.stressGC;
  if (Thread* thread = Thread::current(); isStressed && thread != nullptr) {
    thread->dropBuffer();
  }
}

size_t sizeOfObject(Object* object) {
  return sizeOfObject(object, object->klass());
}

Object* allocateMemory(Thread& thread, size_t size) {
  if (Object* object = bumpAllocate(thread, size)) {
    return object;
  }
  if (isStressed && ++stressChances % options.stressInterval == 0) {
    collectIfPermitted(thread, CollectionCause::Stress, std::chrono::milliseconds::zero());
  }
  if (const uintptr_t buffered = size <= kLargestBuffered ? allocateFromNewBuffer(thread, size) : 0) {
    return pointerAt<Object>(buffered);
  }
  uintptr_t address = allocateWithoutCollecting(size);
  if (address == 0) {
    address = allocateAfterCollecting(thread, size);
  }
  thread.activity.claimedBytes += address != 0 ? size : 0;
  return pointerAt<Object>(address);
}

void collectFully(Thread& thread) {
  collectIfPermitted(thread, CollectionCause::Explicit, kExplicitPatience);
}

int32_t identityHash(Thread& thread, Object* object) {
  const std::atomic_ref markWord(object->markWord);
  uint32_t seen = markWord.load(std::memory_order_relaxed);
  while (seen >> mark::kHashShift == 0) {
    const uint32_t hashed = seen | (nextHash(thread) << mark::kHashShift);
    if (markWord.compare_exchange_weak(seen, hashed, std::memory_order_relaxed)) {
      seen = hashed;
    }
  }
  return static_cast<int32_t>(seen >> mark::kHashShift);
}

}  // namespace shunt
