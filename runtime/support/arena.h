#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "runtime/support/address_map.h"

namespace shunt {

// Bump allocation of zeroed metadata in kMetadataRange. An arena lives in its own first chunk, and what it holds may
// point only into arenas and the heap. Allocation is thread-safe and never reaches a safepoint.
class Arena {
 public:
  static Arena& create();
  // The arena of what is never unloaded: symbols, the boot loader and the tables that lead to everything else.
  static Arena& permanent();
  // The part of kMetadataRange that has been handed to arenas.
  static AddressRange usedRange();

  void* allocate(size_t size, size_t alignment = alignof(void*));

  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (allocate(sizeof(T), alignof(T))) T(std::forward<Arguments>(arguments)...);
  }

  template <typename T>
  std::span<T> makeArray(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* first = static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }

  // Copies a vector, span or string view.
  template <typename Range, typename T = std::remove_cv_t<typename Range::value_type>>
  std::span<T> copy(const Range& source) {
    T* first = static_cast<T*>(allocate(source.size() * sizeof(T), alignof(T)));
    std::uninitialized_copy(source.begin(), source.end(), first);
    return {first, source.size()};
  }

 private:
  Arena() = default;

  uintptr_t top_ = 0;
  uintptr_t limit_ = 0;
  size_t nextChunkSize_ = 0;
};

// A metadata field that one thread fills in while others read it without a lock.
template <typename T>
class Published {
 public:
  T get() const { return std::atomic_ref(value_).load(std::memory_order_acquire); }
  void set(T value) const { std::atomic_ref(value_).store(value, std::memory_order_release); }

  // Sets the field unless it is set already, and returns the value that won.
  T setOnce(T value) const {
    T expected{};
    return std::atomic_ref(value_).compare_exchange_strong(expected, value) ? value : expected;
  }

  // For generated code.
  const T* address() const { return &value_; }

 private:
  mutable T value_{};
};

}  // namespace shunt
