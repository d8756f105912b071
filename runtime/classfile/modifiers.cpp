#include "runtime/classfile/modifiers.h"

#include <classfile_constants.h>

#include <bit>

namespace shunt::classfile {
namespace {

constexpr uint16_t kVisibility = JVM_ACC_PUBLIC | JVM_ACC_PRIVATE | JVM_ACC_PROTECTED;
constexpr uint16_t kClassFlags = JVM_ACC_PUBLIC | JVM_ACC_FINAL | JVM_ACC_SUPER | JVM_ACC_INTERFACE | JVM_ACC_ABSTRACT |
                                 JVM_ACC_SYNTHETIC | JVM_ACC_ANNOTATION | JVM_ACC_ENUM;
constexpr uint16_t kInnerClassFlags = kClassFlags | kVisibility | JVM_ACC_STATIC;
constexpr uint16_t kFieldFlags = kVisibility | JVM_ACC_STATIC | JVM_ACC_FINAL | JVM_ACC_VOLATILE | JVM_ACC_TRANSIENT |
                                 JVM_ACC_SYNTHETIC | JVM_ACC_ENUM;
constexpr uint16_t kMethodFlags = kVisibility | JVM_ACC_STATIC | JVM_ACC_FINAL | JVM_ACC_SYNCHRONIZED | JVM_ACC_BRIDGE |
                                  JVM_ACC_VARARGS | JVM_ACC_NATIVE | JVM_ACC_ABSTRACT | JVM_ACC_STRICT |
                                  JVM_ACC_SYNTHETIC;

bool hasAny(uint16_t flags, uint16_t mask) {
  return (flags & mask) != 0;
}
bool hasAll(uint16_t flags, uint16_t mask) {
  return (flags & mask) == mask;
}
bool hasOneVisibility(uint16_t flags) {
  return std::popcount<uint16_t>(flags & kVisibility) <= 1;
}
bool inInterface(const ClassReader& reader) {
  return hasAny(reader.file().accessFlags, JVM_ACC_INTERFACE);
}

// Older class files may set bits that had no meaning, or no rule, before Java 5.
uint16_t sinceJava5(const ClassReader& reader, uint16_t mask) {
  return reader.since(kJava5) ? mask : 0;
}

bool areLegalClassFlags(const ClassReader& reader, uint16_t flags) {
  if (hasAll(flags, JVM_ACC_ABSTRACT | JVM_ACC_FINAL)) {
    return false;
  }
  if (hasAny(flags, JVM_ACC_INTERFACE)) {
    return hasAny(flags, JVM_ACC_ABSTRACT) && !hasAny(flags, sinceJava5(reader, JVM_ACC_SUPER | JVM_ACC_ENUM));
  }
  return !hasAny(flags, sinceJava5(reader, JVM_ACC_ANNOTATION));
}

bool areLegalFieldFlags(const ClassReader& reader, uint16_t flags) {
  if (!hasOneVisibility(flags) || hasAll(flags, JVM_ACC_FINAL | JVM_ACC_VOLATILE)) {
    return false;
  }
  return !inInterface(reader) || (hasAll(flags, JVM_ACC_PUBLIC | JVM_ACC_STATIC | JVM_ACC_FINAL) &&
                                  !hasAny(flags, JVM_ACC_TRANSIENT | sinceJava5(reader, JVM_ACC_ENUM)));
}

bool areLegalMethodFlags(const ClassReader& reader, uint16_t flags, bool isConstructor) {
  constexpr uint16_t kNeedsOwnCode = JVM_ACC_FINAL | JVM_ACC_NATIVE | JVM_ACC_PRIVATE | JVM_ACC_STATIC;
  const uint16_t strictfp = reader.since(kJava17) ? 0 : JVM_ACC_STRICT;
  if (!hasOneVisibility(flags)) {
    return false;
  }
  if (hasAny(flags, JVM_ACC_ABSTRACT) &&
      hasAny(flags, kNeedsOwnCode | sinceJava5(reader, JVM_ACC_SYNCHRONIZED | strictfp))) {
    return false;
  }
  if (isConstructor) {
    return !inInterface(reader) &&
           !hasAny(flags, JVM_ACC_STATIC | JVM_ACC_FINAL | JVM_ACC_SYNCHRONIZED | JVM_ACC_NATIVE | JVM_ACC_ABSTRACT |
                              sinceJava5(reader, JVM_ACC_BRIDGE));
  }
  if (!inInterface(reader)) {
    return true;
  }
  if (!reader.since(kJava8)) {
    return hasAll(flags, JVM_ACC_PUBLIC | JVM_ACC_ABSTRACT);
  }
  return hasAny(flags, JVM_ACC_PUBLIC | JVM_ACC_PRIVATE) &&
         !hasAny(flags, JVM_ACC_FINAL | JVM_ACC_NATIVE | JVM_ACC_SYNCHRONIZED);
}

uint16_t checkTypeFlags(const ClassReader& reader, uint16_t flags, uint16_t meaningful) {
  if (hasAny(flags, JVM_ACC_MODULE) && reader.since(kJava9)) {
    throw ClassFileError(ClassFileError::Kind::NoClassDefFound,
                         fmt::format("{} is a module descriptor, not a class", reader.className()));
  }
  flags &= meaningful;
  if (hasAny(flags, JVM_ACC_INTERFACE) && !reader.since(kJava6)) {
    flags |= JVM_ACC_ABSTRACT;
  }
  if (reader.strict() && !areLegalClassFlags(reader, flags)) {
    reader.fail("Illegal class modifiers {:#x}", flags);
  }
  return flags;
}

}  // namespace

uint16_t checkClassFlags(const ClassReader& reader, uint16_t flags) {
  return checkTypeFlags(reader, flags, kClassFlags);
}

uint16_t checkInnerClassFlags(const ClassReader& reader, uint16_t flags) {
  return checkTypeFlags(reader, flags, kInnerClassFlags);
}

uint16_t checkFieldFlags(const ClassReader& reader, uint16_t flags, std::string_view name) {
  if (reader.strict() && !areLegalFieldFlags(reader, flags)) {
    reader.fail("Illegal modifiers {:#x} of field \"{}\"", flags, name);
  }
  return flags & kFieldFlags;
}

uint16_t checkMethodFlags(const ClassReader& reader, uint16_t flags, std::string_view name) {
  if (name == "<clinit>") {
    if (reader.since(kJava7) && !hasAny(flags, JVM_ACC_STATIC)) {
      reader.fail("Method <clinit> is not static");
    }
    return JVM_ACC_STATIC;
  }
  if (inInterface(reader) && !reader.since(kJava5)) {
    flags &= ~(JVM_ACC_PRIVATE | JVM_ACC_PROTECTED);
  }
  if (reader.strict() && !areLegalMethodFlags(reader, flags, name == "<init>")) {
    reader.fail("Illegal modifiers {:#x} of method \"{}\"", flags, name);
  }
  return flags & kMethodFlags;
}

}  // namespace shunt::classfile
