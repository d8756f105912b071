#pragma once

#include <jni.h>

#include <type_traits>

#include "runtime/jdk/entry.h"

// The JNI function table, which a file for each family fills in. A jmethodID is a Method's address, a jfieldID a
// Field's, and a jobject a cell's.
namespace shunt {

using JniTable = JNINativeInterface_;

const JniTable& jniFunctionTable();

void addClassFunctions(JniTable& table);
void addExceptionFunctions(JniTable& table);
void addReferenceFunctions(JniTable& table);
void addCallFunctions(JniTable& table);
void addFieldFunctions(JniTable& table);
void addStringFunctions(JniTable& table);
void addArrayFunctions(JniTable& table);

// The names of the table's entries differ only by these words.
#define SHUNT_JNI_PRIMITIVES(X) \
  X(Boolean, jboolean)          \
  X(Byte, jbyte) X(Char, jchar) X(Short, jshort) X(Int, jint) X(Long, jlong) X(Float, jfloat) X(Double, jdouble)

inline Method& methodOf(jmethodID id) {
  return *reinterpret_cast<Method*>(id);
}

inline Field& fieldOf(jfieldID id) {
  return *reinterpret_cast<Field*>(id);
}

inline Object* requireObject(Thread& thread, jobject reference) {
  Object* object = objectOf(reference);
  if (object == nullptr) {
    throwNullPointer(thread);
  }
  return object;
}

template <typename T>
Slot toSlot(T value) {
  if constexpr (std::is_same_v<T, jobject>) {
    return Slot::of(objectOf(value));
  } else if constexpr (std::is_same_v<T, jboolean>) {
    return Slot::of(value != JNI_FALSE);
  } else {
    return Slot::of(+value);
  }
}

inline Slot slotOf(const jvalue& value, BasicType type) {
  switch (type) {
    case BasicType::Boolean:
      return toSlot(value.z);
    case BasicType::Byte:
      return toSlot(value.b);
    case BasicType::Char:
      return toSlot(value.c);
    case BasicType::Short:
      return toSlot(value.s);
    case BasicType::Int:
    case BasicType::Float:
      return toSlot(value.i);
    case BasicType::Reference:
      return toSlot(value.l);
    default:
      return toSlot(value.j);
  }
}

// What the body of enterVm<T> returns for this value.
template <typename T>
auto fromSlot(Slot slot) {
  if constexpr (std::is_same_v<T, jobject>) {
    return slot.asObject();
  } else if constexpr (std::is_same_v<T, jfloat>) {
    return slot.asFloat();
  } else if constexpr (std::is_same_v<T, jdouble>) {
    return slot.asDouble();
  } else {
    return static_cast<T>(slot.bits);
  }
}

// Runs the body as enterVm does. Gives JNI_ERR if it throws.
template <typename Body>
jint statusOf(JNIEnv* env, Body body) {
  const bool succeeded = enterVm<bool>(env, [&](Thread& thread) {
    body(thread);
    return true;
  });
  return succeeded ? JNI_OK : JNI_ERR;
}

inline void reportCopy(jboolean* isCopy, bool copied) {
  if (isCopy != nullptr) {
    *isCopy = static_cast<jboolean>(copied);
  }
}

// Memory for a copy that C code gives back to `std::free`. Throws OutOfMemoryError.
void* allocateCopy(Thread& thread, size_t size);

}  // namespace shunt
