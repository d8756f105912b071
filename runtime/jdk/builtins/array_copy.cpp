#include "runtime/jdk/builtins/array_copy.h"

#include <fmt/core.h>

#include <cstring>
#include <string>

#include "runtime/dispatch/subtype.h"
#include "runtime/heap/barrier.h"
#include "runtime/jdk/entry.h"
#include "runtime/model/descriptor.h"

namespace shunt {
namespace {

constexpr const char* kArrayStore = "java/lang/ArrayStoreException";
constexpr const char* kOutOfBounds = "java/lang/ArrayIndexOutOfBoundsException";

std::string_view elementName(const Class& arrayClass) {
  return arrayClass.shape == Shape::ReferenceArray ? "object array" : primitiveName(arrayClass.elementType);
}

[[noreturn]] void throwKindMismatch(Thread& thread, const Class& source, const Class& target) {
  if (!source.isArray()) {
    throwNew(thread, kArrayStore, fmt::format("arraycopy: source type {} is not an array", source.externalName()));
  }
  if (!target.isArray()) {
    throwNew(thread, kArrayStore, fmt::format("arraycopy: destination type {} is not an array", target.externalName()));
  }
  throwNew(
      thread, kArrayStore,
      fmt::format("arraycopy: type mismatch: can not copy {}[] into {}[]", elementName(source), elementName(target)));
}

[[noreturn]] void throwElementMismatch(Thread& thread, const Class& source, const Class& target) {
  const std::string from = source.externalName();
  const std::string to = target.externalName();
  if (!isSubtype(target, source)) {
    throwNew(thread, kArrayStore, fmt::format("arraycopy: type mismatch: can not copy {}[] into {}[]", from, to));
  }
  throwNew(thread, kArrayStore,
           fmt::format("arraycopy: element type mismatch: can not cast one of the elements of {}[] to the type of the "
                       "destination array, {}",
                       from, to));
}

[[noreturn]] void throwOutOfBounds(Thread& thread, const char* what, int64_t index, const Array* array) {
  throwNew(thread, kOutOfBounds,
           fmt::format("arraycopy: {} index {} out of bounds for {}[{}]", what, index, elementName(array->klass()),
                       array->length));
}

void checkBounds(Thread& thread, const Array* source, int64_t sourceIndex, const Array* target, int64_t targetIndex,
                 int32_t length) {
  if (sourceIndex < 0) [[unlikely]] {
    throwOutOfBounds(thread, "source", sourceIndex, source);
  }
  if (targetIndex < 0) [[unlikely]] {
    throwOutOfBounds(thread, "destination", targetIndex, target);
  }
  if (length < 0) [[unlikely]] {
    throwNew(thread, kOutOfBounds, fmt::format("arraycopy: length {} is negative", length));
  }
  if (sourceIndex + length > source->length) [[unlikely]] {
    throwOutOfBounds(thread, "last source", sourceIndex + length, source);
  }
  if (targetIndex + length > target->length) [[unlikely]] {
    throwOutOfBounds(thread, "last destination", targetIndex + length, target);
  }
}

// Stops at the first element that does not fit, and says whether all did.
bool copyChecked(Ref* target, Ref* source, size_t count, const Class& component) {
  for (size_t i = 0; i < count; i++) {
    const Ref element = std::atomic_ref(source[i]).load(std::memory_order_relaxed);
    if (element != Ref::Null && !isSubtype(decode(element)->klass(), component)) {
      return false;
    }
    storeReference(target[i], element);
  }
  return true;
}

std::byte* elementAddress(Object* array, int32_t index, BasicType type) {
  return &array->at<std::byte>(arrayDataOffset(sizeOf(type)) + (static_cast<size_t>(index) << sizeShiftOf(type)));
}

}  // namespace

// Vectorized loops, since memmove may copy bytewise and so show another thread half a reference.
[[clang::no_builtin]] void copyReferences(Ref* target, const Ref* source, size_t count) {
  std::atomic_thread_fence(std::memory_order_release);
  if (addressOf(target) - addressOf(source) >= count * sizeof(Ref)) {
    for (size_t i = 0; i < count; i++) {
      target[i] = source[i];
    }
  } else {
    for (size_t i = count; i > 0; i--) {
      target[i - 1] = source[i - 1];
    }
  }
  dirtyCards(target, count * sizeof(Ref));
}

void copyArray(Thread& thread, Object* source, int32_t sourceIndex, Object* target, int32_t targetIndex,
               int32_t length) {
  if (source == nullptr || target == nullptr) [[unlikely]] {
    throwNullPointer(thread);
  }
  const Class& sourceClass = source->klass();
  const Class& targetClass = target->klass();
  const BasicType type = sourceClass.elementType;
  if (!sourceClass.isArray() || !targetClass.isArray() || targetClass.elementType != type) [[unlikely]] {
    throwKindMismatch(thread, sourceClass, targetClass);
  }
  checkBounds(thread, asArray(source), sourceIndex, asArray(target), targetIndex, length);

  const auto count = static_cast<size_t>(length);
  if (type != BasicType::Reference) {
    copyPrimitives(elementAddress(target, targetIndex, type), elementAddress(source, sourceIndex, type),
                   count << sizeShiftOf(type));
    return;
  }
  Ref* from = asArray(source)->elements<Ref>().data() + sourceIndex;
  Ref* to = asArray(target)->elements<Ref>().data() + targetIndex;
  if (&sourceClass == &targetClass || isSubtype(*sourceClass.component, *targetClass.component)) {
    copyReferences(to, from, count);
  } else if (!copyChecked(to, from, count, *targetClass.component)) {
    throwElementMismatch(thread, *sourceClass.component, *targetClass.component);
  }
}

SHUNT_EXPORT void JVM_ArrayCopy(JNIEnv* env, jclass /*system*/, jobject source, jint sourceIndex, jobject target,
                                jint targetIndex, jint length) {
  enterVm(env, [&](Thread& thread) {
    copyArray(thread, objectOf(source), sourceIndex, objectOf(target), targetIndex, length);
  });
}

}  // namespace shunt
