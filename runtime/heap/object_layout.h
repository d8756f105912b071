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

// A java.lang.ref.Reference goes to `visitReference` in place of its referent. The references that lie side by side go
// to `visitRun`: an array's elements, or the static fields in a mirror.
template <typename FieldVisitor, typename ReferenceVisitor, typename RunVisitor>
[[gnu::always_inline]] inline void forEachField(Object* object, const Class& klass, FieldVisitor visitField,
                                                ReferenceVisitor visitReference, RunVisitor visitRun) {
  for (const uint32_t offset : klass.referenceOffsets) {
    [[clang::always_inline]] visitField(object->at<Ref>(offset));
  }
  if (klass.shape == Shape::Instance) [[likely]] {
    return;
  }
  if (klass.shape == Shape::ReferenceArray) {
    [[clang::always_inline]] visitRun(asArray(object)->elements<Ref>());
  } else if (klass.shape == Shape::Reference) {
    visitReference(object);
  } else if (klass.shape == Shape::Mirror) {
    const Class& mirrored = classOfMirror(object);
    visitRun(std::span(&object->at<Ref>(mirrored.staticReferencesOffset), mirrored.staticReferenceCount));
  }
}

}  // namespace shunt
