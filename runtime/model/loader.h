#pragma once

#include <cstdint>
#include <span>

#include "runtime/model/realm.h"

namespace shunt {

struct Module {
  const Symbol* name = nullptr;  // null if unnamed
  const Symbol* version = nullptr;
  const Symbol* location = nullptr;
  Loader* loader = nullptr;
  Ref* objectCell = nullptr;  // the java.lang.Module; holds null for java.base until the library defines it
  bool isOpen = false;
  bool readsAllUnnamed = false;
  ArenaTable<Module> reads;
  Module* nextOfLoader = nullptr;

  uint32_t tableHash() const { return lowAddressOf(this) / alignof(Module); }
};

// A run-time package: one for each name and defining loader.
struct Package {
  const Symbol* name = nullptr;  // with slashes; empty for the unnamed package
  Module* module = nullptr;
  bool isExportedToAll = false;
  bool isExportedToAllUnnamed = false;
  bool hasClasses = false;
  const Symbol* appendedPath = nullptr;  // the entry of -Xbootclasspath/a that its first class came from
  Published<Ref*> dormantDomain;         // the ProtectionDomain of its dormant classes, once one has been loaded
  ArenaTable<Module> exportedTo;

  uint32_t tableHash() const { return name->hash; }
};

// A reflection loader holds one of the accessor classes that reflection generates.
enum class LoaderKind : uint8_t { Boot, Platform, Application, Reflection, Custom };

// A class loader's metadata, which all lies in the loader's own arena.
struct Loader : Realm {
  static Loader& boot();
  static Loader& create(LoaderKind kind, Lifetime lifetime);
  static void forEach(FunctionRef<void(Loader&)> visit);

  // Gives a new loader its arena and its unnamed module.
  void initialize(Arena& ownArena);

  // Among the classes that this loader defined or initiated. Takes no lock.
  Class* findClass(const Symbol* name) const;
  Class* findClass(std::string_view name) const;

  bool isBoot() const { return kind == LoaderKind::Boot; }
  // Whether it may define the packages of java.*, and its classes may use the VM's annotations.
  bool isPrivileged() const { return isBoot() || kind == LoaderKind::Platform; }
  bool isBuiltIn() const { return isPrivileged() || kind == LoaderKind::Application; }
  Object* object() const { return isBoot() ? nullptr : decode(*objectCell); }

  LoaderKind kind = LoaderKind::Boot;
  Ref* objectCell = nullptr;
  Module* unnamedModule = nullptr;
  Module* namedModules = nullptr;
  ArenaTable<Class> classes;
  ArenaTable<Package> packages;
};

inline Realm& realmOf(const Class& klass) {
  return klass.mortalRealm != nullptr ? *klass.mortalRealm : *klass.loader;
}

}  // namespace shunt
