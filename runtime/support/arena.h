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

enum class Lifetime : uint8_t { Permanent, Mortal };

// Bump allocation of zeroed metadata in kMetadataRange. An arena lives in its own first chunk, and what it holds may
// point only into arenas and the heap. Allocation is thread-safe and never reaches a safepoint.
class Arena {
 public:
  static Arena& create(Lifetime lifetime = Lifetime::Mortal);
  // The arena of what is never unloaded: symbols, the boot loader and the tables that lead to everything else.
  static Arena& permanent();
  // Null for an address that is in none. Takes no lock.
  static Arena* containing(uintptr_t address);

  // The part of kMetadataRange that has ever been used. It starts with the allocator's own state.
  static AddressRange usedRange();
  static size_t bytesInUse();
  static size_t mortalBytes();

  // Pieces of the permanent arena, for the few kinds of metadata that die one by one.
  static void* allocateRecyclable(size_t size);
  static void recycle(const void* piece, size_t size);

  // Mortal arenas are freed in batches.
  void condemn() { isCondemned_ = true; }
  static void freeCondemned();

  bool isMortal() const { return isMortal_; }
  bool isCondemned() const { return isCondemned_; }
  size_t size() const;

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

  void* owner = nullptr;  // for the layers above

 private:
  Arena() = default;
  static Arena& createLocked(Lifetime lifetime);
  void adopt(AddressRange chunk);

  uintptr_t top_ = 0;
  uintptr_t limit_ = 0;
  uint32_t size_ = 0;
  bool isMortal_ = false;
  bool isCondemned_ = false;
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
