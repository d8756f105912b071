#pragma once

#include "runtime/heap/generations.h"
#include "runtime/heap/heap.h"

namespace shunt {

// At a safepoint: every object in the heap, also those that have become unreachable since they were last traced.
template <typename Visitor>
void forEachObjectInHeap(Visitor visit) {
  for (const Space* space : generations.spaces()) {
    for (uintptr_t address = space->begin(); address < space->top();) {
      auto* object = pointerAt<Object>(address);
      // Gaps are zero or, in eden under stress, poison.
      if (kMetadataRange.contains(object->classWord)) {
        visit(object);
        address += sizeOfObject(object);
      } else {
        address += kObjectAlignment;
      }
    }
  }
}

}  // namespace shunt
