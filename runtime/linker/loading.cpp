#include "runtime/linker/loading.h"

#include <atomic>

#include "runtime/classfile/names.h"
#include "runtime/linker/boot_loader.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/class_table.h"
#include "runtime/linker/definition.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/injected_fields.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/descriptor.h"
#include "runtime/support/options.h"

namespace shunt {
namespace {

constinit KnownField loaderParent{"java/lang/ClassLoader", "parent", "Ljava/lang/ClassLoader;"};
constinit KnownField loaderUnnamedModule{"java/lang/ClassLoader", "unnamedModule", "Ljava/lang/Module;"};
constinit KnownMethod loaderLoadClass{"java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"};

LoaderKind kindOfLoader(const Class& klass) {
  if (klass.isBootClass("jdk/internal/loader/ClassLoaders$PlatformClassLoader")) {
    return LoaderKind::Platform;
  }
  if (klass.isBootClass("jdk/internal/loader/ClassLoaders$AppClassLoader")) {
    return LoaderKind::Application;
  }
  return klass.isBootClass("jdk/internal/reflect/DelegatingClassLoader") ? LoaderKind::Reflection : LoaderKind::Custom;
}

const Loader& createLoader(Object* classLoader) {
  const LoaderKind kind = kindOfLoader(classLoader->klass());
  const bool isMortal = options.classUnloading && (kind == LoaderKind::Reflection || kind == LoaderKind::Custom);
  const Loader& loader = Loader::create(kind, isMortal ? Lifetime::Mortal : Lifetime::Permanent);
  *loader.objectCell = encode(classLoader);
  *loader.unnamedModule->objectCell = loaderUnnamedModule.of<Ref>(classLoader);
  return loader;
}

// "Lp/C;" gives "p/C". An array's descriptor is its name.
std::string_view classNameIn(std::string_view descriptor) {
  return descriptor.front() == 'L' ? descriptor.substr(1, descriptor.size() - 2) : descriptor;
}

Class* findArrayClass(Thread& thread, Loader& loader, std::string_view name) {
  if (!isFieldDescriptor(name)) {
    return nullptr;
  }
  const size_t dimensions = name.find_first_not_of('[');
  const std::string_view element = name.substr(dimensions);
  const BasicType type = basicTypeOf(element);
  Class* klass = type == BasicType::Reference ? findClass(thread, loader, classNameIn(element)) : &primitiveClass(type);
  for (size_t dimension = 0; klass != nullptr && dimension < dimensions; dimension++) {
    klass = &arrayClassOf(thread, *klass);
  }
  return klass;
}

Class* askLoader(Thread& thread, Loader& loader, std::string_view name) {
  const HandleScope scope(thread);
  const LoaderLock lock(thread, loader);
  if (Class* loadedMeanwhile = loader.findClass(name)) {
    return loadedMeanwhile;
  }
  const Handle binaryName(thread, newString(thread, dottedName(name)));
  Object* mirror = callKnown(thread, loaderLoadClass, {Handle(loader.objectCell), binaryName}).asObject();
  if (mirror == nullptr) {
    return nullptr;
  }
  Class& klass = classOfMirror(mirror);
  if (klass.name->view() != name || klass.isPrimitive() || klass.isHidden) {
    return nullptr;
  }
  if (&recordInitiatingLoader(loader, klass) != &klass) {
    throwDuplicate(thread, loader, klass);
  }
  return &klass;
}

}  // namespace

Loader& loaderOf(Object* classLoader) {
  if (classLoader == nullptr) {
    return Loader::boot();
  }
  const std::atomic_ref address(injected::vmLoader.of<uint32_t>(classLoader));
  if (address.load(std::memory_order_acquire) == 0) {
    const std::scoped_lock lock(loaderTableMutex);
    if (address.load(std::memory_order_relaxed) == 0) {
      address.store(lowAddressOf(&createLoader(classLoader)), std::memory_order_release);
    }
  }
  return *pointerAt<Loader>(address.load(std::memory_order_relaxed));
}

Loader& parentOf(const Loader& loader) {
  return loaderOf(loaderParent.objectOf(loader.object()));
}

Class* findClass(Thread& thread, Loader& loader, std::string_view name) {
  if (Class* loaded = loader.findClass(name)) {
    return loaded;
  }
  if (name.starts_with('[')) {
    return findArrayClass(thread, loader, name);
  }
  if (loader.isBoot()) {
    return loadBootClass(thread, name);
  }
  // An accessor must see the classes that its target sees, even those which the target's loader would not hand out.
  if (loader.kind == LoaderKind::Reflection) {
    return findClass(thread, parentOf(loader), name);
  }
  return askLoader(thread, loader, name);
}

Class& loadClass(Thread& thread, Loader& loader, std::string_view name) {
  const HandleScope scope(thread);
  Handle cause;
  try {
    if (Class* klass = findClass(thread, loader, name)) {
      return *klass;
    }
  } catch (const JavaThrow&) {
    if (!isPending(thread, "java/lang/ClassNotFoundException")) {
      throw;
    }
    cause = Handle(thread, takeException(thread));
  }
  throwNew(thread, kNoClassDefFoundError, name, cause);
}

Class& loadKnown(Thread& thread, const KnownClass& known) {
  if (Class* found = known.found.get()) {
    return *found;
  }
  return *known.found.setOnce(&loadClass(thread, Loader::boot(), known.name));
}

Class& loadType(Thread& thread, Loader& loader, std::string_view descriptor) {
  const BasicType type = basicTypeOf(descriptor);
  return type == BasicType::Reference ? loadClass(thread, loader, classNameIn(descriptor)) : primitiveClass(type);
}

}  // namespace shunt
