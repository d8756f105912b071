#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/model/types.h"

namespace shunt {

struct Class;

// The mark word, from the lowest bit: lock state (2), age (3), identity hash (27; 0 until asked for).
// It is never displaced: a fast lock's owner is on that thread's lock stack, a monitor is in a side table.
namespace mark {
inline constexpr uint32_t kLockMask = 0b11;
inline constexpr uint32_t kUnlocked = 0b00;
inline constexpr uint32_t kFastLocked = 0b01;
inline constexpr uint32_t kInflated = 0b10;
inline constexpr uint32_t kForwarded = 0b11;  // only during a collection
inline constexpr uint32_t kAgeShift = 2;
inline constexpr uint32_t kAgeMask = 0b111 << kAgeShift;
inline constexpr uint32_t kHashShift = 5;
}  // namespace mark

struct Object {
  uint32_t markWord;
  uint32_t classWord;  // the address of the Class

  Class& klass() const { return *pointerAt<Class>(classWord); }

  // Stores of references go through heap/barrier.h.
  template <typename T>
  T& at(size_t offset) {
    return *reinterpret_cast<T*>(reinterpret_cast<std::byte*>(this) + offset);
  }
};

inline constexpr uint32_t kObjectHeaderSize = sizeof(Object);
inline constexpr uint32_t kArrayLengthOffset = kObjectHeaderSize;

// Four-byte elements follow the length at once; all others start at a multiple of eight. Programs view a byte[] as
// longs, atomically too, and the library views it as chars.
constexpr uint32_t arrayDataOffset(uint32_t elementSize) {
  constexpr uint32_t kHeaderEnd = kArrayLengthOffset + sizeof(int32_t);
  return elementSize == sizeof(int32_t) ? kHeaderEnd : alignUp(kHeaderEnd, kObjectAlignment);
}

struct Array : Object {
  int32_t length;

  template <typename T>
  std::span<T> elements() {
    return {&at<T>(arrayDataOffset(sizeof(T))), static_cast<size_t>(length)};
  }
};

inline Array* asArray(Object* object) {
  return static_cast<Array*>(object);
}

}  // namespace shunt
