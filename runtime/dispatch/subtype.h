#pragma once

#include "runtime/model/class.h"

namespace shunt {

// The only bucket of `klass` that can hold `supertype`, an interface or a class too deep for the display.
inline const SupertypeBucket& supertypeBucket(const Class& klass, const Class& supertype) {
  return klass.supertypes[(supertype.hash >> klass.supertypeShift) & klass.supertypeMask];
}

bool isSubtypeOfArray(const Class& klass, const Class& arrayClass);

// Constant time for each array dimension, and writes nothing. A primitive type is a subtype only of itself.
inline bool isSubtype(const Class& klass, const Class& supertype) {
  if (supertype.depth < Class::kDisplaySize) {
    return klass.display[supertype.depth] == supertype.classWord();
  }
  if (supertype.isArray()) {
    return &klass == &supertype || isSubtypeOfArray(klass, supertype);
  }
  return supertypeBucket(klass, supertype).classWord == supertype.classWord();
}

}  // namespace shunt
