#pragma once

#include <span>

#include "runtime/heap/heap.h"

// How the collectors size an object and find its references.
namespace shunt {

inline size_t sizeOfObject(Object* object, const Class& klass) {
  if (klass.shape <= Shape::Reference) [[likely]] {
    return klass.instanceSize;
  }
  if (klass.shape == Shape::Mirror) {
    return classOfMirror(object).mirrorSize;
  }
  const uint32_t elementSize = klass.shape == Shape::ReferenceArray ? sizeof(Ref) : sizeOf(klass.elementType);
  return arraySize(elementSize, asArray(object)->length);
}

// The references that lie side by side: an array's elements, or the static fields in a mirror.
inline std::span<Ref> referenceRun(Object* object, const Class& klass) {
  if (klass.shape == Shape::ReferenceArray) {
    return asArray(object)->elements<Ref>();
  }
  if (klass.shape == Shape::Mirror) {
    const Class& mirrored = classOfMirror(object);
    return {&object->at<Ref>(mirrored.staticReferencesOffset), mirrored.staticReferenceCount};
  }
  return {};
}

// All but the referent of a java.lang.ref.Reference: for that, the object goes to `visitReference`.
template <typename FieldVisitor, typename ReferenceVisitor>
[[gnu::always_inline]] inline void forEachField(Object* object, const Class& klass, FieldVisitor visitField,
                                                ReferenceVisitor visitReference) {
  for (const uint32_t offset : klass.referenceOffsets) {
    [[clang::always_inline]] visitField(object->at<Ref>(offset));
  }
  if (klass.shape == Shape::Instance) [[likely]] {
    return;
  }
  if (klass.shape == Shape::Reference) {
    visitReference(object);
  }
  for (Ref& field : referenceRun(object, klass)) {
    [[clang::always_inline]] visitField(field);
  }
}

}  // namespace shunt
