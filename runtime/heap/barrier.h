#pragma once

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

inline void storeReference(Ref& field, Ref value) {
  field = value;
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
