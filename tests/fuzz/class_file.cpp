// Parses a class file, builds the class, verifies it, and translates its methods if it has passed. There is no VM.

#include "runtime/classfile/class_file.h"

#include <map>
#include <string>

#include "runtime/bytecode/translator.h"
#include "runtime/bytecode/verifier/verifier.h"
#include "runtime/classfile/module_image.h"
#include "runtime/linker/class_builder.h"
#include "runtime/model/unloading.h"
#include "tests/fuzz/fuzz_target.h"

namespace shunt::fuzz {
namespace {

Class& libraryClass(std::string_view name, std::string_view standIn);

// Supertypes that are missing or unsuitable are left out, so that such inputs get further.
Class& build(const ClassFile& file, Loader& loader) {
  auto draft = Class();
  draft.name = loader.intern(file.name);
  draft.loader = &loader;
  draft.mortalRealm = loader.isMortal() ? &loader : nullptr;
  draft.package = loader.arena->make<Package>();
  draft.access = {file.accessFlags};
  draft.needsVerification = !loader.isBoot();
  if (!file.superName.empty()) {
    Class& super = libraryClass(file.superName, "java/lang/Object");
    draft.super = super.isInterface() ? super.super : &super;
  }
  std::vector<Class*> interfaces;
  for (const uint16_t index : file.interfaceIndices) {
    if (Class& interface = libraryClass(file.text(index), "java/lang/Object"); interface.isInterface()) {
      interfaces.push_back(&interface);
    }
  }
  draft.directInterfaces = interfaces;
  Class& klass = buildClass(draft, file);
  loader.addDefinedClass(klass);
  return klass;
}

Class& libraryClass(std::string_view name, std::string_view standIn) {
  static const ModuleImage image(SHUNT_HOST_JDK "/lib/modules");
  static std::map<std::string, Class*, std::less<>> classes;
  if (const auto found = classes.find(name); found != classes.end()) {
    return *found->second;
  }
  const auto bytes = name == "module-info" ? std::nullopt : image.readClass("java.base", name);
  if (!bytes.has_value()) {
    return libraryClass(standIn, {});
  }
  Class& klass = build(parseClassFile(*bytes), Loader::boot());
  classes.emplace(name, &klass);
  return klass;
}

bool passesVerification(const Class& klass) try {
  // Any class is assignable to an interface.
  verifyClass(klass, [](std::string_view name) -> const Class& { return libraryClass(name, "java/io/Serializable"); });
  return true;
} catch (const MalformedBytecode&) {
  return false;
} catch (const ClassFileError&) {
  return false;
}

// The translator's own checks are a second opinion: only its limit on size may stop a verified method.
void translate(Method& method) try {
  method.isTypeChecked.set(false);
  registerCodeOf(method);
} catch (const MalformedBytecode& error) {
  if (std::string_view(error.what()).find("too large") == std::string_view::npos) {
    throw;
  }
}

void verifyAndTranslate(const ClassFile& file) {
  Loader& loader = Loader::create(LoaderKind::Custom, Lifetime::Mortal);
  const Class& klass = build(file, loader);
  if (passesVerification(klass)) {
    for (Method& method : klass.methods) {
      if (!method.bytecode.empty()) {
        translate(method);
      }
    }
  }
  unload(std::array<Realm*, 1>{&loader});
}

}  // namespace

void consume(std::span<const uint8_t> input) try {
  // The VM defines no other class in java.*, and so no other without a superclass.
  if (const ClassFile file = parseClassFile(input); !file.name.starts_with("java/")) {
    verifyAndTranslate(file);
  }
} catch (const ClassFileError&) {
  return;
}

}  // namespace shunt::fuzz
