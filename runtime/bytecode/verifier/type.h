#pragma once

#include <bit>
#include <cstdint>

#include "runtime/model/types.h"

namespace shunt::verifier {

// A class, or the element type of an array. The primitive types have the numbers of their BasicType, and a TypeSystem
// numbers the classes that are not listed here.
enum class Name : uint32_t {
  Object = static_cast<uint32_t>(BasicType::Reference),
  Cloneable,
  Serializable,
  Throwable,
  String,
  Class,
  MethodType,
  MethodHandle,
};

// What a local, or a word of the operand stack, holds (JVMS 4.10.1.2).
struct Type {
  enum class Tag : uint16_t {
    Top,  // unusable
    Int,
    Long,
    Float,
    Double,
    SecondWord,  // of the long or double before it
    Null,
    Reference,
    UninitializedThis,
    Uninitialized,  // the id is the bci of its `new`
    ReturnAddress,  // the id is the Context that it ends
  };

  Tag tag = Tag::Top;
  uint16_t dimensions = 0;
  uint32_t id = 0;

  // Void gives Top.
  static constexpr Type ofPrimitive(BasicType type) { return {.tag = static_cast<Tag>(kindOf(type))}; }
  static constexpr Type of(Name element, uint16_t dimensions = 0) {
    return {.tag = Tag::Reference, .dimensions = dimensions, .id = static_cast<uint32_t>(element)};
  }
  static constexpr Type arrayOf(BasicType element) { return of(static_cast<Name>(element), 1); }

  Name element() const { return static_cast<Name>(id); }
  bool isArray() const { return dimensions > 0; }
  bool hasPrimitiveElement() const { return element() < Name::Object; }
  bool isTwoWords() const { return tag == Tag::Long || tag == Tag::Double; }
  bool isInitializedReference() const { return tag == Tag::Reference || tag == Tag::Null; }
  bool isUninitialized() const { return tag == Tag::UninitializedThis || tag == Tag::Uninitialized; }

  friend bool operator==(Type left, Type right) {
    return std::bit_cast<uint64_t>(left) == std::bit_cast<uint64_t>(right);
  }
};

static_assert(Type::ofPrimitive(BasicType::Void).tag == Type::Tag::Top &&
              Type::ofPrimitive(BasicType::Int).tag == Type::Tag::Int &&
              Type::ofPrimitive(BasicType::Long).tag == Type::Tag::Long &&
              Type::ofPrimitive(BasicType::Float).tag == Type::Tag::Float &&
              Type::ofPrimitive(BasicType::Double).tag == Type::Tag::Double);

inline constexpr Type kTop{};
inline constexpr Type kInt{.tag = Type::Tag::Int};
inline constexpr Type kSecondWord{.tag = Type::Tag::SecondWord};
inline constexpr Type kNull{.tag = Type::Tag::Null};
inline constexpr Type kUninitializedThis{.tag = Type::Tag::UninitializedThis};
inline constexpr Type kObject = Type::of(Name::Object);
inline constexpr Type kThrowable = Type::of(Name::Throwable);

}  // namespace shunt::verifier
