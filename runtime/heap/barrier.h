#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "runtime/model/known.h"
#include "runtime/model/object.h"

namespace shunt {

// After a reference is stored into the heap, the card of that very field or element is dirtied, with no safepoint in
// between. There is no read barrier.
inline constexpr uint32_t kCardShift = 9;
inline constexpr uint8_t kDirtyCard = 1;

inline uint8_t& cardOf(const void* address) {
  return *pointerAt<uint8_t>(kCardTableRange.begin + (addressOf(address) >> kCardShift));
}

// Every store of a reference into the heap is a release, in all tiers. Whoever reads the reference, even in a race,
// then sees the final fields of the object and all that they led to; so constructors end in no barrier.
inline void storeReference(Ref& field, Ref value) {
  std::atomic_ref(field).store(value, std::memory_order_release);
  cardOf(&field) = kDirtyCard;
}

inline void storeReference(Ref& field, const Object* value) {
  storeReference(field, encode(value));
}

inline void storeReference(Object* object, const KnownField& field, const Object* value) {
  storeReference(field.of<Ref>(object), value);
}

// After a bulk copy.
void dirtyCards(const void* begin, size_t bytes);

}  // namespace shunt
