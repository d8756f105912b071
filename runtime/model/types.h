#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/support/address_map.h"

namespace shunt {

struct Object;

// The type of a field, an array element, a parameter or a result.
enum class BasicType : uint8_t { Void, Boolean, Byte, Char, Short, Int, Long, Float, Double, Reference };

// The type of a value in a frame, where everything narrower than an int is an int.
enum class Kind : uint8_t { Void, Int, Long, Float, Double, Reference };

constexpr Kind kindOf(BasicType type) {
  switch (type) {
    case BasicType::Void:
      return Kind::Void;
    case BasicType::Long:
      return Kind::Long;
    case BasicType::Float:
      return Kind::Float;
    case BasicType::Double:
      return Kind::Double;
    case BasicType::Reference:
      return Kind::Reference;
    default:
      return Kind::Int;
  }
}

constexpr uint32_t sizeShiftOf(BasicType type) {
  switch (type) {
    case BasicType::Boolean:
    case BasicType::Byte:
      return 0;
    case BasicType::Char:
    case BasicType::Short:
      return 1;
    case BasicType::Long:
    case BasicType::Double:
      return 3;
    default:
      return 2;
  }
}

constexpr uint32_t sizeOf(BasicType type) {
  return 1U << sizeShiftOf(type);
}

// A reference as the heap, frames and registers hold it: the object's address, shifted right.
enum class Ref : uint32_t { Null = 0 };
inline constexpr uint32_t kRefShift = 3;
inline constexpr size_t kObjectAlignment = size_t{1} << kRefShift;

inline Object* decode(Ref ref) {
  return pointerAt<Object>(static_cast<uintptr_t>(ref) << kRefShift);
}
inline Ref encode(const Object* object) {
  return static_cast<Ref>(addressOf(object) >> kRefShift);
}

// One argument, result or interpreter variable of any kind; a long or a double takes one slot too.
// The upper half is undefined unless the value needs it.
struct Slot {
  uint64_t bits;

  static Slot of(int32_t value) { return {static_cast<uint32_t>(value)}; }
  static Slot of(bool value) { return {value ? 1U : 0U}; }
  static Slot of(int64_t value) { return {static_cast<uint64_t>(value)}; }
  static Slot of(float value) { return {std::bit_cast<uint32_t>(value)}; }
  static Slot of(double value) { return {std::bit_cast<uint64_t>(value)}; }
  static Slot of(Ref value) { return {static_cast<uint32_t>(value)}; }
  static Slot of(const Object* value) { return of(encode(value)); }
  static Slot of(std::nullptr_t) { return {0}; }

  int32_t asInt() const { return static_cast<int32_t>(bits); }
  int64_t asLong() const { return static_cast<int64_t>(bits); }
  float asFloat() const { return std::bit_cast<float>(asInt()); }
  double asDouble() const { return std::bit_cast<double>(bits); }
  Ref asRef() const { return static_cast<Ref>(asInt()); }
  Object* asObject() const { return decode(asRef()); }
};
static_assert(std::endian::native == std::endian::little, "a slot's first four bytes are its int or reference");

}  // namespace shunt
