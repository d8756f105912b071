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
      const uint32_t bucket = (*buckets)[probe & (buckets->size() - 1)].get();
      if (bucket == 0 || (((bucket ^ hash) & kTagMask) == 0 && matches(*entryIn(bucket)))) {
        return entryIn(bucket);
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
    while (entryIn(at(probe).get()) != &entry) {
      probe++;
    }
    at(probe).set(0);
    while (T* displaced = entryIn(at(++probe).get())) {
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
      if (T* entry = entryIn(bucket.get())) {
        visit(*entry);
      }
    }
  }

  size_t size() const { return size_; }

 private:
  // An entry's address leaves room for the top bits of its hash. So most entries that do not match are not read, which
  // spares the cache, and in a snapshot the mapping of their pages.
  using Bucket = Published<uint32_t>;
  using Buckets = std::span<Bucket>;
  static constexpr size_t kFirstCapacity = 8;
  static constexpr uint32_t kAddressShift = 2;
  static constexpr uint32_t kTagMask = 0xE000'0000;
  static_assert((kMetadataRange.end() >> kAddressShift & kTagMask) == 0);

  static T* entryIn(uint32_t bucket) { return pointerAt<T>((bucket & ~kTagMask) << kAddressShift); }

  static void place(Buckets buckets, T* entry) {
    static_assert(alignof(T) >= 1 << kAddressShift);
    const uint32_t hash = entry->tableHash();
    size_t probe = hash;
    while (buckets[probe & (buckets.size() - 1)].get() != 0) {
      probe++;
    }
    buckets[probe & (buckets.size() - 1)].set((hash & kTagMask) | (lowAddressOf(entry) >> kAddressShift));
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
