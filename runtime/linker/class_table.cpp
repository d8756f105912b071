#include "runtime/linker/class_table.h"

#include "runtime/dispatch/tables.h"
#include "runtime/heap/barrier.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/metadata_room.h"
#include "runtime/linker/field_layout.h"
#include "runtime/linker/injected_fields.h"
#include "runtime/linker/loader_constraints.h"
#include "runtime/linker/throwing.h"

namespace shunt {
namespace {

constinit KnownField classLoader{"java/lang/Class", "classLoader", "Ljava/lang/ClassLoader;"};
constinit KnownField classComponentType{"java/lang/Class", "componentType", "Ljava/lang/Class;"};
constinit KnownField classClassData{"java/lang/Class", "classData", "Ljava/lang/Object;"};

bool canMakeMirrors() {
  return known::javaClass.found.get() != nullptr;
}

// Throws without the lock.
void checkConstraints(const Loader& loader, const Class& klass, std::unique_lock<std::mutex>& lock) {
  if (const Class* rival = settleName(loader, klass)) {
    lock.unlock();
    throwNameConflict(*Thread::current(), loader, *rival);
  }
}

}  // namespace

void requireRoomForClass(Thread& thread, const Loader& loader) {
  if (!unloadClassesUntil(thread, [&] { return hasRoomForClass(loader); })) {
    throwOutOfMemory(thread, "Metaspace");
  }
}

void createMirror(Thread& thread, Class& klass, Handle protectionDomain, Handle classData) {
  if (!canMakeMirrors()) {
    return;
  }
  const Class& javaClass = known::javaClass.get();
  layOutStaticFields(klass, javaClass.instanceSize);
  Object* mirror = allocateMemory(thread, klass.mirrorSize);
  if (mirror == nullptr) {
    throwOutOfMemory(thread, "Java heap space");
  }
  mirror->classWord = javaClass.classWord();
  mirror->at<uint32_t>(kMirrorClassOffset) = klass.classWord();
  storeReference(mirror, classLoader, klass.loader->object());
  storeReference(mirror, classClassData, classData.get());
  storeReference(mirror, injected::protectionDomain, protectionDomain.get());
  if (klass.isArray()) {
    Object* component = klass.component->mirror();
    storeReference(mirror, classComponentType, component);
  }
  publishObject();
  *klass.mirrorCell = encode(mirror);
}

void setMirrorModule(const Class& klass) {
  if (Object* mirror = klass.mirror()) {
    storeReference(mirror, known::classModule, decode(*klass.package->module->objectCell));
  }
}

Class& publishClass(Class& klass) {
  Loader& loader = *klass.loader;
  std::unique_lock lock(loaderTableMutex);
  if (Class* earlier = klass.isArray() ? klass.component->arrayClass.get() : loader.findClass(klass.name)) {
    *klass.mirrorCell = Ref::Null;
    return *earlier;
  }
  checkConstraints(loader, klass, lock);
  markOverriddenMethods(klass);
  setMirrorModule(klass);
  klass.package->hasClasses = true;
  realmOf(klass).addDefinedClass(klass);
  if (klass.isArray()) {
    klass.component->arrayClass.set(&klass);
  }
  // An array class can be found by name if its element type can.
  const Class* element = &klass;
  while (element->isArray()) {
    element = element->component;
  }
  if (!element->isHidden && !klass.isPrimitive()) {
    loader.classes.insert(*loader.arena, &klass);
  }
  return klass;
}

Class& recordInitiatingLoader(Loader& loader, Class& klass) {
  std::unique_lock lock(loaderTableMutex);
  if (Class* earlier = loader.findClass(klass.name)) {
    return *earlier;
  }
  checkConstraints(loader, klass, lock);
  loader.keepLoaded(klass);
  loader.classes.insert(*loader.arena, &klass);
  return klass;
}

}  // namespace shunt
