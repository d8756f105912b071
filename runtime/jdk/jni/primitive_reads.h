#pragma once

#include "runtime/jdk/entry.h"
#include "runtime/threads/optimistic_read.h"

namespace shunt {

template <typename T>
[[gnu::noinline]] T readPrimitiveInJava(JNIEnv* env, Handle object, size_t offset) {
  return enterVm<T>(env, [&](Thread& thread) {
    if (object.isNull()) {
      throwNullPointer(thread);
    }
    return object->at<T>(offset);
  });
}

// Reads a plain value from an object, for C code. Entering Java costs a fence, so it does that only if a safepoint has
// come between, or to throw NullPointerException.
template <typename T>
T readPrimitive(JNIEnv* env, Handle object, size_t offset) {
  const std::optional<T> value = readOptimistically([&]() -> std::optional<T> {
    Object* address = object.get();
    if (address == nullptr) {
      return std::nullopt;
    }
    return std::atomic_ref(address->at<T>(offset)).load(std::memory_order_relaxed);
  });
  return value ? *value : readPrimitiveInJava<T>(env, object, offset);
}

}  // namespace shunt
