#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/heap/barrier.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"

// Filling in the objects that the VM hands to the class library. All that take a thread may collect.
namespace shunt {

// The handle is read after `value` has been computed, so that may allocate.
inline void setField(Handle object, const KnownField& field, const Object* value) {
  storeReference(object.get(), field, value);
}

// An instance of a library class, on which no constructor has run.
inline Handle newBlankInstance(Thread& thread, const KnownClass& known) {
  Class& klass = loadKnown(thread, known);
  initializeClass(thread, klass);
  return {thread, newInstance(thread, klass)};
}

// An array with `convert(item)` for each item.
template <typename Items, typename Convert>
Array* newArrayOf(Thread& thread, Class& component, Items&& items, Convert convert) {
  const HandleScope scope(thread);
  const Handle array(thread, newArray(thread, arrayClassOf(thread, component), static_cast<int32_t>(items.size())));
  size_t index = 0;
  for (auto&& item : items) {
    const HandleScope elementScope(thread);
    const Object* element = convert(item);
    storeReference(array.array()->elements<Ref>()[index++], element);
  }
  return array.array();
}

inline Array* newArrayOf(Thread& thread, Class& component, std::span<const Handle> elements) {
  return newArrayOf(thread, component, elements, [](Handle element) { return element.get(); });
}

inline Array* newClassArray(Thread& thread, std::span<Class* const> classes) {
  return newArrayOf(thread, known::javaClass.get(), classes, [](const Class* klass) { return klass->mirror(); });
}

inline Object* internedOrNull(Thread& thread, const Symbol* text) {
  return text == nullptr ? nullptr : newInternedString(thread, text->view());
}

inline Array* bytesOrNull(Thread& thread, std::span<const uint8_t> bytes) {
  return bytes.empty() ? nullptr : newByteArray(thread, bytes);
}

}  // namespace shunt
