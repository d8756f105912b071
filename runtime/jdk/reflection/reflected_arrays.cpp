#include "runtime/jdk/reflection/reflected_arrays.h"

#include <bit>
#include <string>
#include <vector>

#include "runtime/dispatch/subtype.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/jni/functions.h"
#include "runtime/jdk/reflection/widening.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/model/descriptor.h"

namespace shunt {
namespace {

constexpr size_t kMaxDimensions = 255;

Array* checkedArray(Thread& thread, Object* object) {
  if (object == nullptr) {
    throwNullPointer(thread);
  }
  if (!object->klass().isArray()) {
    throwNew(thread, kIllegalArgumentException, "Argument is not an array");
  }
  return asArray(object);
}

Array* checkedPrimitiveArray(Thread& thread, Object* object) {
  Array* array = checkedArray(thread, object);
  if (array->klass().shape != Shape::PrimitiveArray) {
    throwNew(thread, kIllegalArgumentException, "Argument is not an array of primitive type");
  }
  return array;
}

// An element that exists, until the next safepoint.
class Element {
 public:
  Element(Thread& thread, Array* array, int32_t index) : array_(array), index_(index) {
    if (index < 0 || index >= array->length) {
      throwNew(thread, "java/lang/ArrayIndexOutOfBoundsException");
    }
  }

  BasicType type() const { return array_->klass().elementType; }
  Slot load() const { return loadValue(array_, offset(), type()); }
  void store(Slot value) const { storeValue(array_, offset(), type(), value); }

 private:
  size_t offset() const { return arrayDataOffset(sizeOf(type())) + (static_cast<size_t>(index_) * sizeOf(type())); }

  Array* array_;
  int32_t index_;
};

Class& arrayClassFor(Thread& thread, Object* componentMirror, std::span<const int32_t> lengths) {
  if (componentMirror == nullptr) {
    throwNullPointer(thread);
  }
  for (const int32_t length : lengths) {
    if (length < 0) {
      throwNew(thread, "java/lang/NegativeArraySizeException", std::to_string(length));
    }
  }
  Class* klass = &classOfMirror(componentMirror);
  for (size_t i = 0; i < lengths.size(); i++) {
    klass = &arrayClassOf(thread, *klass);
  }
  return *klass;
}

}  // namespace

int32_t reflectedArrayLength(Thread& thread, Object* array) {
  return checkedArray(thread, array)->length;
}

Array* newReflectedArray(Thread& thread, Object* componentMirror, int32_t length) {
  return newArray(thread, arrayClassFor(thread, componentMirror, {&length, 1}), length);
}

SHUNT_EXPORT jint JVM_GetArrayLength(JNIEnv* env, jobject array) {
  return enterVm<jint>(env, [&](Thread& thread) { return reflectedArrayLength(thread, objectOf(array)); });
}

SHUNT_EXPORT jobject JVM_NewArray(JNIEnv* env, jclass component, jint length) {
  return enterVm<jobject>(env, [&](Thread& thread) { return newReflectedArray(thread, objectOf(component), length); });
}

SHUNT_EXPORT jobject JVM_NewMultiArray(JNIEnv* env, jclass component, jintArray dimensions) {
  return enterVm<jobject>(env, [&](Thread& thread) {
    const std::span<int32_t> given = checkedPrimitiveArray(thread, objectOf(dimensions))->elements<int32_t>();
    if (given.empty() || given.size() > kMaxDimensions) {
      throwNew(thread, kIllegalArgumentException, "Wrong number of dimensions");
    }
    const std::vector<int32_t> lengths(given.begin(), given.end());
    return newMultiArray(thread, arrayClassFor(thread, objectOf(component), lengths), lengths);
  });
}

SHUNT_EXPORT jobject JVM_GetArrayElement(JNIEnv* env, jobject array, jint index) {
  return enterVm<jobject>(env, [&](Thread& thread) {
    const Element element(thread, checkedArray(thread, objectOf(array)), index);
    const Slot value = element.load();
    return element.type() == BasicType::Reference ? value.asObject() : box(thread, element.type(), value);
  });
}

SHUNT_EXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv* env, jobject array, jint index, jint wantedType) {
  return std::bit_cast<jvalue>(enterVm<Slot>(env, [&](Thread& thread) {
    const Element element(thread, checkedPrimitiveArray(thread, objectOf(array)), index);
    return widen(thread, element.load(), element.type(), primitiveOfArrayCode(wantedType));
  }));
}

SHUNT_EXPORT void JVM_SetArrayElement(JNIEnv* env, jobject array, jint index, jobject newValue) {
  enterVm(env, [&](Thread& thread) {
    const Element element(thread, checkedArray(thread, objectOf(array)), index);
    Object* value = objectOf(newValue);
    if (element.type() != BasicType::Reference) {
      element.store(unboxAndWiden(thread, value, element.type()));
    } else if (value == nullptr || isSubtype(value->klass(), *objectOf(array)->klass().component)) {
      element.store(Slot::of(value));
    } else {
      throwNew(thread, kIllegalArgumentException, "array element type mismatch");
    }
  });
}

SHUNT_EXPORT void JVM_SetPrimitiveArrayElement(JNIEnv* env, jobject array, jint index, jvalue value,
                                               unsigned char valueType) {
  enterVm(env, [&](Thread& thread) {
    const Element element(thread, checkedPrimitiveArray(thread, objectOf(array)), index);
    const BasicType type = primitiveOfArrayCode(valueType);
    element.store(widen(thread, slotOf(value, type), type, element.type()));
  });
}

}  // namespace shunt
