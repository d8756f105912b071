#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/threads/thread.h"

namespace shunt {

// System.arraycopy, with all its checks. Reaches a safepoint only to throw JavaThrow.
void copyArray(Thread& thread, Object* source, int32_t sourceIndex, Object* target, int32_t targetIndex,
               int32_t length);

// Like memmove, which may copy under four bytes one by one, and so show another thread half a char.
inline void copyPrimitives(void* target, const void* source, size_t size) {
  if (size == sizeof(uint16_t)) {
    *static_cast<volatile uint16_t*>(target) = *static_cast<const volatile uint16_t*>(source);
  } else {
    std::memmove(target, source, size);
  }
}

// Like memmove, with the barrier.
void copyReferences(Ref* target, const Ref* source, size_t count);

}  // namespace shunt
