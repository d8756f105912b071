// How class loaders and lookups find and define classes.

#include <algorithm>
#include <string>

#include "runtime/jdk/entry.h"
#include "runtime/linker/access.h"
#include "runtime/linker/dormant_classes.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/package_access.h"
#include "runtime/model/descriptor.h"

namespace shunt {
namespace {

// The flags of MethodHandleNatives.Constants.
constexpr int32_t kNestmate = 0x1;
constexpr int32_t kHidden = 0x2;
constexpr int32_t kStrong = 0x4;
constexpr int32_t kVmAnnotations = 0x8;

Object* mirrorOrNull(const Class* klass) {
  return klass == nullptr ? nullptr : klass->mirror();
}

ClassDefinition definitionOf(const char* name, const jbyte* bytes, jsize length, jobject protectionDomain) {
  ClassDefinition definition;
  definition.bytes = {reinterpret_cast<const uint8_t*>(bytes), static_cast<size_t>(length)};
  if (name != nullptr) {
    definition.expectedName = name;
  }
  definition.protectionDomain = handleOf(protectionDomain);
  return definition;
}

}  // namespace

SHUNT_EXPORT jclass JVM_FindPrimitiveClass(JNIEnv* env, const char* name) {
  return enterVm<jclass>(env, [&](Thread& thread) {
    for (auto code = static_cast<int>(BasicType::Void); code < static_cast<int>(BasicType::Reference); code++) {
      const auto type = static_cast<BasicType>(code);
      if (primitiveName(type) == name) {
        return primitiveClass(type).mirror();
      }
    }
    throwNew(thread, "java/lang/ClassNotFoundException", name);
  });
}

SHUNT_EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv* env, const char* name) {
  return enterVm<jclass>(env, [&](Thread& thread) { return mirrorOrNull(findClass(thread, Loader::boot(), name)); });
}

SHUNT_EXPORT jclass JVM_FindClassFromCaller(JNIEnv* env, const char* name, jboolean initialize, jobject loader,
                                            jclass caller) {
  return enterVm<jclass>(env, [&](Thread& thread) {
    Loader& initiating = loaderOf(objectOf(loader));
    Class* klass = findClass(thread, initiating, name);
    if (klass == nullptr) {
      throwNew(thread, "java/lang/ClassNotFoundException", name);
    }
    if (objectOf(caller) != nullptr) {
      checkPackageAccess(thread, initiating, classOf(caller), *klass);
    }
    if (initialize != 0) {
      initializeClass(thread, *klass);
    }
    return klass->mirror();
  });
}

SHUNT_EXPORT jclass JVM_FindLoadedClass(JNIEnv* env, jobject loader, jstring binaryName) {
  return enterVm<jclass>(env, [&](Thread& thread) -> Object* {
    if (objectOf(binaryName) == nullptr) {
      return nullptr;
    }
    std::string name = toModifiedUtf8(objectOf(binaryName));
    std::ranges::replace(name, '.', '/');
    Loader& asked = loaderOf(objectOf(loader));
    const Class* loaded = asked.findClass(name);
    // The built-in loaders ask here first, which spares them reading a dormant class from the image.
    return mirrorOrNull(loaded != nullptr ? loaded : wakeDormantClass(thread, asked, name));
  });
}

SHUNT_EXPORT jclass JVM_DefineClassWithSource(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes,
                                              jsize length, jobject protectionDomain, const char* source) {
  return enterVm<jclass>(env, [&](Thread& thread) {
    ClassDefinition definition = definitionOf(name, bytes, length, protectionDomain);
    definition.source = source == nullptr ? "__JVM_DefineClass__" : source;
    return defineClass(thread, loaderOf(objectOf(loader)), definition).mirror();
  });
}

SHUNT_EXPORT jclass JVM_LookupDefineClass(JNIEnv* env, jclass lookupClass, const char* name, const jbyte* bytes,
                                          jsize length, jobject protectionDomain, jboolean initialize, int flags,
                                          jobject classData) {
  return enterVm<jclass>(env, [&](Thread& thread) {
    Class& lookup = classOf(lookupClass);
    ClassDefinition definition = definitionOf(name, bytes, length, protectionDomain);
    definition.isHidden = (flags & kHidden) != 0;
    definition.isWeak = definition.isHidden && (flags & kStrong) == 0;
    definition.nestHost = (flags & kNestmate) != 0 ? &nestHostOf(thread, lookup) : nullptr;
    definition.honoursVmAnnotations = (flags & kVmAnnotations) != 0;
    definition.classData = handleOf(classData);
    const std::string source =
        definition.nestHost != nullptr ? definition.nestHost->externalName() : "__JVM_LookupDefineClass__";
    definition.source = source;

    Class& defined = defineClass(thread, *lookup.loader, definition);
    const RealmPin pin(defined);
    if (initialize != 0) {
      initializeClass(thread, defined);
    } else {
      linkClass(thread, defined);
    }
    return defined.mirror();
  });
}

}  // namespace shunt
