#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/threads/thread.h"

namespace shunt {

// System.arraycopy, with all its checks. Reaches a safepoint only to throw JavaThrow.
void copyArray(Thread& thread, Object* source, int32_t sourceIndex, Object* target, int32_t targetIndex,
               int32_t length);

// Like memmove, with the barrier.
void copyReferences(Ref* target, const Ref* source, size_t count);

}  // namespace shunt
