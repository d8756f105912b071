#include "runtime/linker/modules.h"

#include <fmt/core.h>

#include <atomic>
#include <optional>

#include "runtime/linker/class_table.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/injected_fields.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/descriptor.h"
#include "runtime/model/metadata_roots.h"

namespace shunt {
namespace {

constinit KnownField moduleName{"java/lang/Module", "name", "Ljava/lang/String;"};
constinit KnownField moduleLoader{"java/lang/Module", "loader", "Ljava/lang/ClassLoader;"};

constexpr const char* kIllegalStateException = "java/lang/IllegalStateException";

const Symbol* internUnlessEmpty(Loader& loader, std::string_view text) {
  return text.empty() ? nullptr : loader.intern(text);
}

std::string_view nameOrUnnamed(const Module& module) {
  return module.name == nullptr ? "unnamed module" : module.name->view();
}

bool contains(const ArenaTable<Module>& modules, const Module& module) {
  return modules.find(module.tableHash(), [&module](const Module& entry) { return &entry == &module; }) != nullptr;
}

// The functions from here to defineNamedModule run under loaderTableMutex.
void addOnce(ArenaTable<Module>& modules, Arena& arena, Module& module) {
  if (!contains(modules, module)) {
    modules.insert(arena, &module);
  }
}

Package& addPackageOnce(Module& module, std::string_view name) {
  Loader& loader = *module.loader;
  Package* package = findPackage(loader, name);
  if (package == nullptr) {
    package = loader.arena->make<Package>();
    package->name = loader.intern(name);
    package->module = &module;
    loader.packages.insert(*loader.arena, package);
  }
  return *package;
}

// Also fixes up the mirrors of the boot classes that were loaded before their module had an object.
void bindObject(Module& module, Object* object, bool mayHaveClasses) {
  *module.objectCell = encode(object);
  std::atomic_ref(injected::vmModule.of<uint32_t>(object)).store(lowAddressOf(&module), std::memory_order_release);
  if (mayHaveClasses) {
    module.loader->forEachDefinedClass([](Class& klass) { setMirrorModule(klass); });
  }
}

std::optional<std::string> findConflict(const Loader& loader, std::string_view name,
                                        std::span<const std::string> packages, const Module* self) {
  for (const std::string& packageName : packages) {
    const Package* package = findPackage(loader, packageName);
    if (package == nullptr || package->module == self) {
      continue;
    }
    const Symbol* owner = package->module->name;
    if (owner == nullptr && !package->hasClasses) {
      continue;
    }
    if (owner != nullptr && owner->view() == name) {
      return fmt::format("Module {} is already defined", name);
    }
    const std::string place =
        owner == nullptr ? "the unnamed module" : fmt::format("another module, {},", owner->view());
    return fmt::format("Package {} for module {} is already in {} defined to the class loader", dottedName(packageName),
                       name, place);
  }
  return std::nullopt;
}

Module& newModule(Loader& loader, std::string_view name) {
  Module& module = *loader.arena->make<Module>();
  module.name = loader.intern(name);
  module.loader = &loader;
  module.objectCell = loader.newCell(nullptr);
  module.nextOfLoader = std::exchange(loader.namedModules, &module);
  return module;
}

// Returns the conflict that keeps the module from being defined, if there is one.
std::optional<std::string> defineNamedModule(Loader& loader, std::string_view name,
                                             const ModuleDefinition& definition) {
  const std::scoped_lock lock(loaderTableMutex);
  Module& javaBase = javaBaseModule();
  const bool isJavaBase = name == javaBase.name->view();
  if (injected::vmModule.of<uint32_t>(definition.object.get()) != 0 ||
      (isJavaBase && *javaBase.objectCell != Ref::Null)) {
    return fmt::format("Module {} is already defined", name);
  }
  if (auto conflict = findConflict(loader, name, definition.packages, isJavaBase ? &javaBase : nullptr)) {
    return conflict;
  }
  Module& module = isJavaBase ? javaBase : newModule(loader, name);
  module.version = internUnlessEmpty(loader, definition.version);
  module.location = internUnlessEmpty(loader, definition.location);
  module.isOpen = definition.isOpen;
  for (const std::string& package : definition.packages) {
    // A definition that failed may have left the package, empty, in the unnamed module.
    addPackageOnce(module, package).module = &module;
  }
  bindObject(module, definition.object.get(), isJavaBase);
  return std::nullopt;
}

void checkPackagesAreAllowed(Thread& thread, const Loader& loader, std::string_view name,
                             std::span<const std::string> packages) {
  if (loader.isPrivileged()) {
    return;
  }
  for (const std::string& package : packages) {
    if (package == "java" || package.starts_with("java/")) {
      throwNew(thread, kIllegalArgumentException,
               fmt::format("Class loader (instance of): {} tried to define prohibited package name: {} in module {}",
                           loader.object()->klass().externalName(), dottedName(package), name));
    }
  }
}

// Null if the module exports everything anyway.
Package* packageToExport(Thread& thread, const Module& source, std::string_view name) {
  if (source.name == nullptr || source.isOpen) {
    return nullptr;
  }
  Package* package = findPackage(*source.loader, name);
  if (package == nullptr) {
    throwNew(thread, kIllegalArgumentException,
             fmt::format("Package {} not found in from_module {}", name, source.name->view()));
  }
  if (package->module != &source) {
    throwNew(thread, kIllegalArgumentException,
             fmt::format("Package: {} found in module {}, not in from_module: {}", name,
                         nameOrUnnamed(*package->module), source.name->view()));
  }
  return package;
}

// Null if the boot loader has found no class of the package in a file, as for the package of its proxies.
const Symbol* locationOfClasses(const Package& package) {
  if (!package.hasClasses) {
    return nullptr;
  }
  return package.module->name != nullptr ? package.module->location : package.appendedPath;
}

}  // namespace

Module* moduleOf(Object* module) {
  const uint32_t address = std::atomic_ref(injected::vmModule.of<uint32_t>(module)).load(std::memory_order_acquire);
  if (address != 0 || moduleName.objectOf(module) != nullptr) {
    return pointerAt<Module>(address);
  }
  return loaderOf(moduleLoader.objectOf(module)).unnamedModule;
}

Module& javaBaseModule() {
  return MetadataRoots::get().javaBase;
}

void defineModule(Thread& thread, const ModuleDefinition& definition) {
  Object* nameString = moduleName.objectOf(definition.object.get());
  if (nameString == nullptr) {
    throwNew(thread, kIllegalArgumentException, "Module name cannot be null");
  }
  const std::string name = toModifiedUtf8(nameString);
  Loader& loader = loaderOf(moduleLoader.objectOf(definition.object.get()));
  if (name == javaBaseModule().name->view() && !loader.isBoot()) {
    throwNew(thread, kIllegalArgumentException, "Class loader must be the boot class loader");
  }
  checkPackagesAreAllowed(thread, loader, name, definition.packages);
  if (const std::optional<std::string> conflict = defineNamedModule(loader, name, definition)) {
    throwNew(thread, kIllegalStateException, *conflict);
  }
}

void setBootUnnamedModule(Thread& thread, Handle module) {
  if (moduleName.objectOf(module.get()) != nullptr || moduleLoader.objectOf(module.get()) != nullptr) {
    throwNew(thread, kIllegalArgumentException, "not an unnamed module of the boot loader");
  }
  const std::scoped_lock lock(loaderTableMutex);
  bindObject(*Loader::boot().unnamedModule, module.get(), true);
}

void addReads(Module& source, Module* target) {
  const std::scoped_lock lock(loaderTableMutex);
  if (target == nullptr) {
    source.readsAllUnnamed = true;
  } else if (source.name != nullptr) {
    addOnce(source.reads, *source.loader->arena, *target);
  }
}

void addExports(Thread& thread, Module& source, std::string_view package, Module* target) {
  if (Package* exported = packageToExport(thread, source, package)) {
    const std::scoped_lock lock(loaderTableMutex);
    if (target == nullptr) {
      exported->isExportedToAll = true;
    } else {
      addOnce(exported->exportedTo, *source.loader->arena, *target);
    }
  }
}

void addExportsToAllUnnamed(Thread& thread, Module& source, std::string_view package) {
  if (Package* exported = packageToExport(thread, source, package)) {
    const std::scoped_lock lock(loaderTableMutex);
    exported->isExportedToAllUnnamed = true;
  }
}

bool readsModule(const Module& source, const Module& target) {
  return source.name == nullptr || &source == &target || &target == &javaBaseModule() ||
         (target.name == nullptr && source.readsAllUnnamed) || contains(source.reads, target);
}

bool isExportedTo(const Package& package, const Module& target) {
  const Module& owner = *package.module;
  return package.isExportedToAll || &owner == &target || owner.name == nullptr || owner.isOpen ||
         (target.name == nullptr && package.isExportedToAllUnnamed) || contains(package.exportedTo, target);
}

std::string_view packageNameOf(std::string_view className) {
  const size_t slash = className.rfind('/');
  return slash == std::string_view::npos ? std::string_view() : className.substr(0, slash);
}

Package* findPackage(const Loader& loader, std::string_view name) {
  const Symbol* symbol = Symbol::find(name);
  if (symbol == nullptr) {
    return nullptr;
  }
  return loader.packages.find(symbol->hash, [symbol](const Package& package) { return package.name == symbol; });
}

Module& defaultModuleOf(const Loader& loader) {
  Module& javaBase = javaBaseModule();
  return loader.isBoot() && *javaBase.objectCell == Ref::Null ? javaBase : *loader.unnamedModule;
}

Package& packageFor(Loader& loader, std::string_view name, Module* moduleIfNew) {
  const std::scoped_lock lock(loaderTableMutex);
  return addPackageOnce(moduleIfNew != nullptr ? *moduleIfNew : defaultModuleOf(loader), name);
}

std::string systemPackageLocation(std::string_view package) {
  const std::scoped_lock lock(loaderTableMutex);
  const Package* found = findPackage(Loader::boot(), package);
  const Symbol* location = found == nullptr ? nullptr : locationOfClasses(*found);
  return location == nullptr ? std::string() : std::string(location->view());
}

std::vector<std::string> systemPackageNames() {
  std::vector<std::string> names;
  const std::scoped_lock lock(loaderTableMutex);
  Loader::boot().packages.forEach([&names](const Package& package) {
    if (locationOfClasses(package) != nullptr && package.name->length != 0) {
      names.emplace_back(package.name->view());
    }
  });
  return names;
}

}  // namespace shunt
