#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/model/loader.h"
#include "runtime/threads/handles.h"

// The VM's copy of the module graph, which the class library dictates. Package names have slashes.
// All that take a thread throw JavaThrow: mostly IllegalArgumentException or IllegalStateException, as JVM_* must.
namespace shunt {

// The metadata of a java.lang.Module; null for a named one that was never defined. No safepoint.
Module* moduleOf(Object* module);
// Exists from the start, without its object until the library defines it.
Module& javaBaseModule();

struct ModuleDefinition {
  Handle object;  // gives the name and the loader
  bool isOpen = false;
  std::string_view version;  // empty if there is none
  std::string_view location;
  std::span<const std::string> packages;
};
// Defining java.base also sets Class.module in the mirrors that were made before.
void defineModule(Thread& thread, const ModuleDefinition& definition);
void setBootUnnamedModule(Thread& thread, Handle module);

// A null `target` stands for all unnamed modules.
void addReads(Module& source, Module* target);
// A null `target` stands for all modules.
void addExports(Thread& thread, Module& source, std::string_view package, Module* target);
void addExportsToAllUnnamed(Thread& thread, Module& source, std::string_view package);

bool readsModule(const Module& source, const Module& target);
bool isExportedTo(const Package& package, const Module& target);

// "java/lang" for "java/lang/Object"; empty for the unnamed package.
std::string_view packageNameOf(std::string_view className);
// Null unless a module of the loader lists the package or the loader has defined a class in it.
Package* findPackage(const Loader& loader, std::string_view name);
// The loader's unnamed module; for the boot loader, java.base until that is defined.
Module& defaultModuleOf(const Loader& loader);
// Adds the package if it is new, to the default module unless another is given.
Package& packageFor(Loader& loader, std::string_view name, Module* moduleIfNew = nullptr);

// Where the boot loader found a package's classes: "jrt:/java.base" or a path. Empty if it has defined none.
std::string systemPackageLocation(std::string_view package);
// The packages in which the boot loader has defined a class.
std::vector<std::string> systemPackageNames();

}  // namespace shunt
