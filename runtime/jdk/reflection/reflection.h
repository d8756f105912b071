#pragma once

#include "runtime/model/class.h"
#include "runtime/threads/thread.h"

// Members to and from their java.lang.reflect objects, whose `slot` is the member's position in its class.
namespace shunt {

// A Method, or for a constructor a Constructor. These load the types that the member names, and throw JavaThrow.
Object* newReflectedMethod(Thread& thread, Method& method);
Object* newReflectedField(Thread& thread, Field& field);

// Of a Method or a Constructor. These never reach a safepoint.
Method& methodOfReflected(Object* executable);
Field& fieldOfReflected(Object* field);

// A final field that not even reflection may write: a static one, or one of a hidden class or a record.
inline bool isTrustedFinal(const Field& field) {
  const Class& holder = *field.holder;
  return field.access.isFinal() && (field.access.isStatic() || holder.isHidden || holder.declaration.isRecord);
}

}  // namespace shunt
