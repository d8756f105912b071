#pragma once

#include <cstdint>

namespace shunt {

// The kinds of constant-pool entry (JVMS 4.4). Unused is entry 0 and the slot after a Long or a Double.
enum class ConstantTag : uint8_t {
  Unused = 0,
  Utf8 = 1,
  Integer = 3,
  Float = 4,
  Long = 5,
  Double = 6,
  Class = 7,
  String = 8,
  Field = 9,
  Method = 10,
  InterfaceMethod = 11,
  NameAndType = 12,
  MethodHandle = 15,
  MethodType = 16,
  Dynamic = 17,
  InvokeDynamic = 18,
  Module = 19,
  Package = 20,
};

}  // namespace shunt
