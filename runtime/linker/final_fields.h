#pragma once

#include "runtime/model/class.h"

namespace shunt {

// Before Java 9, every method of a class could assign its final fields.
inline bool onlyInitializersAssignFinals(const Class& klass) {
  constexpr uint16_t kStrictFinalsVersion = 53;
  return klass.declaration.majorVersion >= kStrictFinalsVersion;
}

// Whether a method other than the initialiser may assign this static final field. It may err towards yes.
bool mayBeReassigned(const Field& field);

}  // namespace shunt
