#include "runtime/linker/dormant_classes.h"

#include <algorithm>
#include <vector>

#include "runtime/linker/boot_loader.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/class_builder.h"
#include "runtime/linker/class_file_hook.h"
#include "runtime/linker/class_table.h"
#include "runtime/linker/definition.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/modules.h"
#include "runtime/linker/objects.h"
#include "runtime/model/descriptor.h"
#include "runtime/support/snapshot_state.h"
#include "runtime/support/statistics.h"

namespace shunt {
namespace {

constinit KnownMethod findLoadedModule{"jdk/internal/loader/BuiltinClassLoader", "findLoadedModule",
                                       "(Ljava/lang/String;)Ljdk/internal/loader/BuiltinClassLoader$LoadedModule;"};
constinit KnownMethod codeSourceUrl{"jdk/internal/loader/BuiltinClassLoader$LoadedModule", "codeSourceURL",
                                    "()Ljava/net/URL;"};
constinit KnownMethod newCodeSource{"java/security/CodeSource", "<init>",
                                    "(Ljava/net/URL;[Ljava/security/CodeSigner;)V"};
constinit KnownMethod getProtectionDomain{"java/security/SecureClassLoader", "getProtectionDomain",
                                          "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;"};
constinit KnownMethod getNamedPackage{"java/lang/ClassLoader", "getNamedPackage",
                                      "(Ljava/lang/String;Ljava/lang/Module;)Ljava/lang/NamedPackage;"};

struct DormantClass {
  Class* klass;
  bool isTaken;

  uint32_t tableHash() const { return klass->name->hash; }
};

SHUNT_SNAPSHOT_STATE ArenaTable<DormantClass> dormantClasses;

DormantClass* findDormant(std::string_view name) {
  const Symbol* symbol = dormantClasses.size() == 0 ? nullptr : Symbol::find(name);
  if (symbol == nullptr) {
    return nullptr;
  }
  return dormantClasses.find(symbol->hash, [symbol](const DormantClass& entry) { return entry.klass->name == symbol; });
}

Package* findImagePackage(std::string_view name) {
  Package* found = nullptr;
  Loader::forEach([&](const Loader& loader) {
    if (Package* package = findPackage(loader, name); package != nullptr && isFromImage(*package)) {
      found = package;
    }
  });
  return found;
}

// Null if a supertype is missing.
Class* build(Package& package, std::span<const uint8_t> bytes) {
  Loader& loader = *package.module->loader;
  const ClassFile file =
      parseClassFile(bytes, {.expectedName = {}, .trusted = true, .privileged = loader.isPrivileged()});
  std::vector<Class*> interfaces;
  interfaces.reserve(file.interfaceIndices.size());
  for (const uint16_t index : file.interfaceIndices) {
    interfaces.push_back(prebuildClass(file.text(index)));
  }
  auto draft = Class();
  draft.name = Symbol::intern(file.name);
  draft.loader = &loader;
  draft.package = &package;
  draft.access = {file.accessFlags};
  draft.super = prebuildClass(file.superName);
  draft.directInterfaces = interfaces;
  const bool isWhole = draft.super != nullptr && std::ranges::find(interfaces, nullptr) == interfaces.end();
  return isWhole ? &buildClass(draft, file) : nullptr;
}

// A supertype can have been loaded in the usual way, by a thread that found its dormant form taken.
bool loadsAsBuilt(Thread& thread, const Class& klass) {
  const auto loadsAsItself = [&](const Class* supertype) {
    return &loadClass(thread, *klass.loader, supertype->name->view()) == supertype;
  };
  return std::ranges::all_of(klass.directInterfaces, loadsAsItself) && loadsAsItself(klass.super);
}

// What BuiltinClassLoader does around defining a class, once for each package.
Handle protectionDomainOf(Thread& thread, const Class& klass) {
  const Package& package = *klass.package;
  if (klass.loader->isBoot() || package.dormantDomain.get() != nullptr) {
    return Handle(package.dormantDomain.get());
  }
  const Handle loader(klass.loader->objectCell);
  const Handle packageName(thread, newString(thread, dottedName(package.name->view())));
  callForHandle(thread, getNamedPackage, {loader, packageName, Handle(package.module->objectCell)});
  const Handle module =
      callForHandle(thread, findLoadedModule, {loader, Handle(thread, newString(thread, klass.externalName()))});
  const Handle source = construct(thread, newCodeSource, {callForHandle(thread, codeSourceUrl, {module}), nullptr});
  const Handle domain = callForHandle(thread, getProtectionDomain, {loader, source});
  return Handle(package.dormantDomain.setOnce(klass.loader->newCell(domain.get())));
}

}  // namespace

bool isFromImage(const Package& package) {
  const Module& module = *package.module;
  return module.location != nullptr && module.location->view().starts_with("jrt:/") && module.loader->isBuiltIn();
}

Class* prebuildClass(std::string_view name) {
  Package* package = findImagePackage(packageNameOf(name));
  if (package == nullptr) {
    return nullptr;
  }
  if (Class* loaded = package->module->loader->findClass(name)) {
    return loaded;
  }
  if (const DormantClass* dormant = findDormant(name)) {
    return dormant->klass;
  }
  const std::optional<std::vector<uint8_t>> bytes = moduleImage().readClass(package->module->name->view(), name);
  Class* klass = bytes.has_value() ? build(*package, *bytes) : nullptr;
  if (klass != nullptr) {
    Arena& arena = Arena::permanent();
    dormantClasses.insert(arena, arena.make<DormantClass>(DormantClass{.klass = klass, .isTaken = false}));
  }
  return klass;
}

Class* wakeDormantClass(Thread& thread, Loader& loader, std::string_view name) {
  DormantClass* dormant = findDormant(name);
  // An agent must see the class file.
  if (dormant == nullptr || dormant->klass->loader != &loader || classFileHook != nullptr) {
    return nullptr;
  }
  const HandleScope scope(thread);
  Class& klass = *dormant->klass;
  const Handle domain = protectionDomainOf(thread, klass);
  if (!loadsAsBuilt(thread, klass) || std::atomic_ref(dormant->isTaken).exchange(true)) {
    return loader.findClass(name);
  }
  createMirror(thread, klass, domain);
  Class& winner = publishClass(klass);
  if (&winner == &klass) {
    reportLoaded(klass, klass.package->module->location->view());
    statistics.classesWoken.add();
  }
  return &winner;
}

}  // namespace shunt
