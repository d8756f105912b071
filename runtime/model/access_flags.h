#pragma once

#include <cstdint>

namespace shunt {

struct AccessFlags {
  static constexpr uint16_t kPublic = 0x0001;
  static constexpr uint16_t kPrivate = 0x0002;
  static constexpr uint16_t kProtected = 0x0004;
  static constexpr uint16_t kStatic = 0x0008;
  static constexpr uint16_t kFinal = 0x0010;
  static constexpr uint16_t kSuper = 0x0020;
  static constexpr uint16_t kSynchronized = 0x0020;
  static constexpr uint16_t kVolatile = 0x0040;
  static constexpr uint16_t kVarargs = 0x0080;
  static constexpr uint16_t kNative = 0x0100;
  static constexpr uint16_t kInterface = 0x0200;
  static constexpr uint16_t kAbstract = 0x0400;
  static constexpr uint16_t kSynthetic = 0x1000;

  uint16_t bits = 0;

  bool has(uint16_t flags) const { return (bits & flags) != 0; }
  bool isPublic() const { return has(kPublic); }
  bool isPrivate() const { return has(kPrivate); }
  bool isProtected() const { return has(kProtected); }
  bool isPackagePrivate() const { return !has(kPublic | kPrivate | kProtected); }
  bool isStatic() const { return has(kStatic); }
  bool isFinal() const { return has(kFinal); }
  bool isSynchronized() const { return has(kSynchronized); }
  bool isVolatile() const { return has(kVolatile); }
  bool isNative() const { return has(kNative); }
  bool isInterface() const { return has(kInterface); }
  bool isAbstract() const { return has(kAbstract); }
};

}  // namespace shunt
