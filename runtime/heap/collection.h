#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/heap/critical_regions.h"
#include "runtime/support/function_ref.h"

// When to collect, which way, and how large the spaces are afterwards.
namespace shunt {

enum class CollectionCause : uint8_t { AllocationFailure, Explicit, Stress, MetadataGrowth, MetadataLimit };
const char* nameOf(CollectionCause cause);

// Zeroed memory in eden, or for a large object in the old space; 0 if that takes a collection. Thread-safe.
uintptr_t allocateWithoutCollecting(size_t size);

// At a safepoint: tries ever harder to make room, and then allocates. 0 if the heap is full.
uintptr_t collectAndAllocate(size_t size);

// For every other cause. `isNeeded` is asked again once it is the thread's turn, as another may have collected by then.
void collectIfPermitted(
    Thread& thread, CollectionCause cause, CollectionPermit::Patience patience,
    FunctionRef<bool()> isNeeded = [] { return true; });

// If set, this runs at the end of every collection, while the world is still stopped.
inline void (*collectionObserver)(bool wasFull) = nullptr;

int64_t millisecondsSinceFullCollection();

}  // namespace shunt
