#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/support/arena.h"

namespace shunt {

// A hash set of metadata that lives in an arena. `T` has `uint32_t tableHash() const`.
// Readers take no lock; callers serialise writers, and remove entries only while nobody reads.
template <typename T>
class ArenaTable {
 public:
  template <typename Predicate>
  T* find(uint32_t hash, Predicate matches) const {
    const Buckets* buckets = buckets_.get();
    if (buckets == nullptr) {
      return nullptr;
    }
    for (size_t probe = hash;; probe++) {
      T* entry = pointerAt<T>((*buckets)[probe & (buckets->size() - 1)].get());
      if (entry == nullptr || matches(*entry)) {
        return entry;
      }
    }
  }

  void insert(Arena& arena, T* entry) {
    const Buckets* buckets = buckets_.get();
    if (buckets == nullptr || size_ * 2 >= buckets->size()) {
      buckets = grow(arena, buckets == nullptr ? kFirstCapacity : buckets->size() * 2);
    }
    place(*buckets, entry);
    size_++;
  }

  // `entry` is in the table. Those that its bucket had displaced are placed anew.
  void remove(const T& entry) {
    const Buckets buckets = *buckets_.get();
    const auto at = [&](size_t probe) -> Bucket& { return buckets[probe & (buckets.size() - 1)]; };
    size_t probe = entry.tableHash();
    while (at(probe).get() != lowAddressOf(&entry)) {
      probe++;
    }
    at(probe).set(0);
    while (T* displaced = pointerAt<T>(at(++probe).get())) {
      at(probe).set(0);
      place(buckets, displaced);
    }
    size_--;
  }

  template <typename Predicate>
  void removeIf(Predicate isUnwanted) {
    std::vector<const T*> unwanted;
    forEach([&](const T& entry) {
      if (isUnwanted(entry)) {
        unwanted.push_back(&entry);
      }
    });
    for (const T* entry : unwanted) {
      remove(*entry);
    }
  }

  // Spares a table that is known to get large its early growth. `capacity` is a power of two.
  void reserve(Arena& arena, size_t capacity) { grow(arena, capacity); }

  template <typename Visitor>
  void forEach(Visitor visit) const {
    const Buckets* buckets = buckets_.get();
    for (const Bucket& bucket : buckets == nullptr ? Buckets() : *buckets) {
      if (T* entry = pointerAt<T>(bucket.get())) {
        visit(*entry);
      }
    }
  }

  size_t size() const { return size_; }

 private:
  using Bucket = Published<uint32_t>;  // a low address
  using Buckets = std::span<Bucket>;
  static constexpr size_t kFirstCapacity = 8;

  static void place(Buckets buckets, T* entry) {
    size_t probe = entry->tableHash();
    while (buckets[probe & (buckets.size() - 1)].get() != 0) {
      probe++;
    }
    buckets[probe & (buckets.size() - 1)].set(lowAddressOf(entry));
  }

  const Buckets* grow(Arena& arena, size_t capacity) {
    const Buckets* larger = arena.make<Buckets>(arena.makeArray<Bucket>(capacity));
    forEach([&](T& entry) { place(*larger, &entry); });
    buckets_.set(larger);
    return larger;
  }

  Published<const Buckets*> buckets_;
  size_t size_ = 0;
};

}  // namespace shunt
