#pragma once

#include <cstdint>
#include <span>

#include "runtime/model/access_flags.h"
#include "runtime/model/symbol.h"
#include "runtime/model/types.h"

namespace shunt {

struct Class;

// What only reflection reads about a class, a member or a record component. Annotations are the attributes' bytes.
struct Declaration {
  const Symbol* genericSignature = nullptr;
  std::span<const uint8_t> annotations;
  std::span<const uint8_t> typeAnnotations;
};

struct Field {
  Class* holder = nullptr;
  const Symbol* name = nullptr;
  const Symbol* descriptor = nullptr;
  uint32_t offset = 0;  // in an instance; for a static field, in the holder's mirror
  AccessFlags access;
  uint16_t constantValueIndex = 0;
  BasicType type = BasicType::Void;
  bool isInjected = false;  // added by the VM, and invisible to reflection and resolution
  bool isStable = false;
  const Declaration* declaration = nullptr;  // null if there is nothing to say
};

}  // namespace shunt
