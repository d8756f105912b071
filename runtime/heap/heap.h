#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "runtime/model/class.h"
#include "runtime/threads/thread.h"

namespace shunt {

// Reserves the heap as the options say. Throws std::runtime_error, naming the cause, if they cannot be met.
void initializeHeap();
// From here on the stress options apply.
void markHeapBooted();

constexpr size_t arraySize(uint32_t elementSize, uint32_t length) {
  return alignUp(arrayDataOffset(elementSize) + (size_t{length} * elementSize), kObjectAlignment);
}

// An object of up to this size is always young from birth.
inline constexpr size_t kLargestYoungObject = kMiB;

size_t sizeOfObject(Object* object);

// Zeroed memory from the thread's buffer, or null. Never reaches a safepoint.
inline Object* bumpAllocate(Thread& thread, size_t size) {
  const uintptr_t top = thread.allocationTop;
  if (top + size > thread.allocationLimit) [[unlikely]] {
    return nullptr;
  }
  thread.allocationTop = top + size;
  return pointerAt<Object>(top);
}

// Zeroed memory, after a collection if need be; null if the heap is full. The caller sets the class word, an array's
// length and a mirror's class before the next safepoint. A large object may be old from birth.
Object* allocateMemory(Thread& thread, size_t size);

// Orders a new object's header and fields before the store that shares it.
inline void publishObject() {
  std::atomic_thread_fence(std::memory_order_release);
}

void collectFully(Thread& thread);

struct HeapUsage {
  size_t used;
  size_t committed;
  size_t maximum;
};
HeapUsage heapUsage();

// Never reaches a safepoint.
int32_t identityHash(Thread& thread, Object* object);

}  // namespace shunt
