#pragma once

#include <cstddef>
#include <cstdint>

// When to collect, which way, and how large the spaces are afterwards.
namespace shunt {

enum class CollectionCause : uint8_t { AllocationFailure, Explicit, Stress, MetadataGrowth, MetadataLimit };
const char* nameOf(CollectionCause cause);

// Zeroed memory in eden, or for a large object in the old space; 0 if that takes a collection. Thread-safe.
uintptr_t allocateWithoutCollecting(size_t size);

// The next two run at a safepoint.
// Tries ever harder to make room, and then allocates. 0 if the heap is full.
uintptr_t collectAndAllocate(size_t size);
// For every other cause.
void collectUnforced(CollectionCause cause);

// If set, this runs at the end of every collection, while the world is still stopped.
inline void (*collectionObserver)(bool wasFull) = nullptr;

int64_t millisecondsSinceFullCollection();

}  // namespace shunt
