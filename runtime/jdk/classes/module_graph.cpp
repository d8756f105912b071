// How the class library tells the VM about modules, and asks about the boot loader's packages.

#include <algorithm>
#include <string>
#include <vector>

#include "runtime/jdk/entry.h"
#include "runtime/jdk/object_building.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/modules.h"

namespace shunt {
namespace {

std::string textOrEmpty(jstring text) {
  return objectOf(text) == nullptr ? std::string() : toModifiedUtf8(objectOf(text));
}

std::string packageWithSlashes(Thread& thread, Object* name) {
  if (name == nullptr || &name->klass() != &known::string.get()) {
    throwNew(thread, kIllegalArgumentException, "Bad package name");
  }
  std::string text = toModifiedUtf8(name);
  std::ranges::replace(text, '.', '/');
  return text;
}

Module& definedModule(Thread& thread, jobject object) {
  if (objectOf(object) == nullptr) {
    throwNullPointer(thread);
  }
  Module* module = moduleOf(objectOf(object));
  if (module == nullptr) {
    throwNew(thread, kIllegalArgumentException, "The module has not been defined");
  }
  return *module;
}

}  // namespace

SHUNT_EXPORT void JVM_DefineModule(JNIEnv* env, jobject module, jboolean isOpen, jstring version, jstring location,
                                   jobjectArray packageNames) {
  enterVm(env, [&](Thread& thread) {
    std::vector<std::string> packages;
    if (objectOf(packageNames) != nullptr) {
      for (const Ref name : handleOf(packageNames).array()->elements<Ref>()) {
        packages.push_back(packageWithSlashes(thread, decode(name)));
      }
    }
    defineModule(thread, {.object = handleOf(module),
                          .isOpen = isOpen != 0,
                          .version = textOrEmpty(version),
                          .location = textOrEmpty(location),
                          .packages = packages});
  });
}

SHUNT_EXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv* env, jobject module) {
  enterVm(env, [&](Thread& thread) { setBootUnnamedModule(thread, handleOf(module)); });
}

SHUNT_EXPORT void JVM_AddReadsModule(JNIEnv* env, jobject source, jobject target) {
  enterVm(env, [&](Thread& thread) {
    addReads(definedModule(thread, source), objectOf(target) == nullptr ? nullptr : &definedModule(thread, target));
  });
}

SHUNT_EXPORT void JVM_AddModuleExports(JNIEnv* env, jobject source, jstring package, jobject target) {
  enterVm(env, [&](Thread& thread) {
    addExports(thread, definedModule(thread, source), packageWithSlashes(thread, objectOf(package)),
               &definedModule(thread, target));
  });
}

SHUNT_EXPORT void JVM_AddModuleExportsToAll(JNIEnv* env, jobject source, jstring package) {
  enterVm(env, [&](Thread& thread) {
    addExports(thread, definedModule(thread, source), packageWithSlashes(thread, objectOf(package)), nullptr);
  });
}

SHUNT_EXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv* env, jobject source, jstring package) {
  enterVm(env, [&](Thread& thread) {
    addExportsToAllUnnamed(thread, definedModule(thread, source), packageWithSlashes(thread, objectOf(package)));
  });
}

SHUNT_EXPORT jstring JVM_GetSystemPackage(JNIEnv* env, jstring name) {
  return enterVm<jstring>(env, [&](Thread& thread) {
    const std::string location = systemPackageLocation(textOrEmpty(name));
    return location.empty() ? nullptr : newString(thread, location);
  });
}

SHUNT_EXPORT jobjectArray JVM_GetSystemPackages(JNIEnv* env) {
  return enterVm<jobjectArray>(env, [](Thread& thread) {
    return newArrayOf(thread, known::string.get(), systemPackageNames(),
                      [&](const std::string& name) { return newString(thread, name); });
  });
}

}  // namespace shunt
