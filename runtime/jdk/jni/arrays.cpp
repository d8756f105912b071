#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "runtime/dispatch/subtype.h"
#include "runtime/heap/barrier.h"
#include "runtime/heap/critical_regions.h"
#include "runtime/jdk/jni/functions.h"
#include "runtime/jdk/jni/primitive_reads.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"

namespace shunt {
namespace {

Array& requireArray(Thread& thread, jarray array) {
  return *asArray(requireObject(thread, array));
}

Ref& requireElement(Thread& thread, jobjectArray reference, jsize index) {
  Array& array = requireArray(thread, reference);
  if (index < 0 || index >= array.length) {
    raiseIndexOutOfBounds(thread, index, array.length);
    throw JavaThrow();
  }
  return array.elements<Ref>()[index];
}

void checkStore(Thread& thread, const Class& component, const Object* value) {
  if (value != nullptr && !isSubtype(value->klass(), component)) {
    raiseArrayStore(thread, value->klass());
    throw JavaThrow();
  }
}

void checkRegion(Thread& thread, const Array& array, jsize start, jsize length) {
  constexpr const char* kOutOfBounds = "java/lang/ArrayIndexOutOfBoundsException";
  if (length < 0) {
    throwNew(thread, kOutOfBounds, fmt::format("Length {} is negative", length));
  }
  if (start < 0 || start > array.length - length) {
    throwNew(
        thread, kOutOfBounds,
        fmt::format("Array region {}..{} out of bounds for length {}", start, int64_t{start} + length, array.length));
  }
}

jsize getLength(JNIEnv* env, jarray array) {
  return readPrimitive<jsize>(env, handleOf(array), kArrayLengthOffset);
}

jobjectArray newObjectArray(JNIEnv* env, jsize length, jclass component, jobject initial) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) {
    checkStore(thread, classOf(component), objectOf(initial));
    Array* array = newArray(thread, arrayClassOf(thread, classOf(component)), length);
    if (const Object* value = objectOf(initial); value != nullptr) {
      for (Ref& element : array->elements<Ref>()) {
        storeReference(element, value);
      }
    }
    return array;
  });
}

jobject getObjectElement(JNIEnv* env, jobjectArray array, jsize index) {
  return enterVm<jobject>(env, [&](Thread& thread) { return decode(requireElement(thread, array, index)); });
}

void setObjectElement(JNIEnv* env, jobjectArray array, jsize index, jobject value) {
  enterVm(env, [&](Thread& thread) {
    Ref& element = requireElement(thread, array, index);
    checkStore(thread, *objectOf(array)->klass().component, objectOf(value));
    storeReference(element, objectOf(value));
  });
}

// Nothing moves inside a region, so the thread need not enter Java.
void* enterCritical(JNIEnv* /*env*/, jarray reference, jboolean* isCopy) {
  enterCriticalRegion();
  reportCopy(isCopy, false);
  Object* array = objectOf(reference);
  return &array->at<std::byte>(arrayDataOffset(sizeOf(array->klass().elementType)));
}

void leaveCritical(JNIEnv* /*env*/, jarray /*array*/, void* /*elements*/, jint /*mode*/) {
  leaveCriticalRegion();
}

template <typename T, typename Reference, BasicType kType>
struct PrimitiveArrays {
  static Reference create(JNIEnv* env, jsize length) {
    return enterVm<Reference>(env,
                              [&](Thread& thread) { return newArray(thread, primitiveArrayClass(kType), length); });
  }

  static T* getElements(JNIEnv* env, Reference array, jboolean* isCopy) {
    reportCopy(isCopy, true);
    return enterVm<T*>(env, [&](Thread& thread) {
      const std::span elements = requireArray(thread, array).template elements<T>();
      T* copy = static_cast<T*>(allocateCopy(thread, elements.size_bytes()));
      std::ranges::copy(elements, copy);
      return copy;
    });
  }

  static void releaseElements(JNIEnv* env, Reference array, T* copy, jint mode) {
    if (mode != JNI_ABORT) {
      setRegion(env, array, 0, getLength(env, array), copy);
    }
    if (mode != JNI_COMMIT) {
      std::free(copy);
    }
  }

  static void getRegion(JNIEnv* env, Reference array, jsize start, jsize length, T* buffer) {
    enterVm(env, [&](Thread& thread) { std::copy_n(requireRegion(thread, array, start, length), length, buffer); });
  }

  static void setRegion(JNIEnv* env, Reference array, jsize start, jsize length, const T* buffer) {
    enterVm(env, [&](Thread& thread) { std::copy_n(buffer, length, requireRegion(thread, array, start, length)); });
  }

  static T* requireRegion(Thread& thread, jarray reference, jsize start, jsize length) {
    Array& array = requireArray(thread, reference);
    checkRegion(thread, array, start, length);
    return array.elements<T>().data() + start;
  }
};

}  // namespace

void addArrayFunctions(JniTable& table) {
  table.GetArrayLength = getLength;
  table.NewObjectArray = newObjectArray;
  table.GetObjectArrayElement = getObjectElement;
  table.SetObjectArrayElement = setObjectElement;
  table.GetPrimitiveArrayCritical = enterCritical;
  table.ReleasePrimitiveArrayCritical = leaveCritical;
#define SHUNT_ADD_ARRAYS(Name, Type)                                        \
  using Name##Arrays = PrimitiveArrays<Type, Type##Array, BasicType::Name>; \
  table.New##Name##Array = Name##Arrays::create;                            \
  table.Get##Name##ArrayElements = Name##Arrays::getElements;               \
  table.Release##Name##ArrayElements = Name##Arrays::releaseElements;       \
  table.Get##Name##ArrayRegion = Name##Arrays::getRegion;                   \
  table.Set##Name##ArrayRegion = Name##Arrays::setRegion;
  SHUNT_JNI_PRIMITIVES(SHUNT_ADD_ARRAYS)
#undef SHUNT_ADD_ARRAYS
}

}  // namespace shunt
