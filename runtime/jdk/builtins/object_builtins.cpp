#include <array>
#include <cstring>

#include "runtime/dispatch/subtype.h"
#include "runtime/heap/barrier.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/monitors.h"
#include "runtime/jdk/builtins/array_copy.h"
#include "runtime/jdk/builtins/typed_builtin.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/throwing.h"

namespace shunt {
namespace {

constexpr const char* kObject = "java/lang/Object";

Object* getClass(Thread& /*thread*/, Object* object) {
  return object->klass().mirror();
}

// All but the header, which holds the original's lock and hash.
void copyBody(Object* copy, Object* original, size_t size) {
  std::memcpy(copy + 1, original + 1, size - kObjectHeaderSize);
}

Object* cloneArray(Thread& thread, Handle original) {
  Class& klass = original->klass();
  Array* copy = newArray(thread, klass, original.array()->length);
  if (klass.shape == Shape::ReferenceArray) {
    copyReferences(copy->elements<Ref>().data(), original.array()->elements<Ref>().data(), copy->length);
  } else {
    copyBody(copy, original.get(), arraySize(sizeOf(klass.elementType), copy->length));
  }
  publishObject();
  return copy;
}

Object* cloneInstance(Thread& thread, Handle original) {
  Class& klass = original->klass();
  if (klass.shape != Shape::Instance || !isSubtype(klass, known::cloneable.get())) {
    throwNew(thread, "java/lang/CloneNotSupportedException", klass.externalName());
  }
  const Handle copy(thread, newInstance(thread, klass));
  copyBody(copy.get(), original.get(), klass.instanceSize);
  dirtyCards(copy.get(), klass.instanceSize);
  publishObject();
  if (klass.hasFinalizer) {
    registerFinalizer(thread, copy);
  }
  return copy.get();
}

Object* cloneObject(Thread& thread, Handle original) {
  return original->klass().isArray() ? cloneArray(thread, original) : cloneInstance(thread, original);
}

void waitOn(Thread& thread, Handle object, int64_t milliseconds) {
  if (milliseconds < 0) {
    throwNew(thread, kIllegalArgumentException, "timeout value is negative");
  }
  const WaitResult result = monitorWait(thread, object, milliseconds);
  if (result == WaitResult::NotOwner) {
    throwNotMonitorOwner(thread);
  }
  if (result == WaitResult::Interrupted) {
    throwNew(thread, "java/lang/InterruptedException");
  }
}

template <bool kAll>
void notify(Thread& thread, Object* object) {
  if (!monitorNotify(thread, object, kAll)) {
    throwNotMonitorOwner(thread);
  }
}

constexpr auto kBuiltins = std::to_array<BuiltinEntry>({
    {kObject, "getClass", nullptr, builtin<getClass>},
    {kObject, "hashCode", nullptr, builtin<identityHash>},
    {kObject, "clone", nullptr, builtin<cloneObject>},
    {kObject, "wait", nullptr, builtin<waitOn>},
    {kObject, "notify", nullptr, builtin<notify<false>>},
    {kObject, "notifyAll", nullptr, builtin<notify<true>>},
});

}  // namespace

std::span<const BuiltinEntry> objectBuiltins() {
  return kBuiltins;
}

}  // namespace shunt
