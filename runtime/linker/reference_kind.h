#pragma once

#include <cstdint>

namespace shunt {

// What a method handle does with its member (JVMS 5.4.3.5).
enum class ReferenceKind : uint8_t {
  GetField = 1,
  GetStatic,
  PutField,
  PutStatic,
  InvokeVirtual,
  InvokeStatic,
  InvokeSpecial,
  NewInvokeSpecial,
  InvokeInterface,
};

}  // namespace shunt
