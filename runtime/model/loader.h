#pragma once

#include <cstdint>
#include <span>

#include "runtime/model/class.h"
#include "runtime/support/arena_table.h"
#include "runtime/support/function_ref.h"

namespace shunt {

struct StickyError;

struct Module {
  const Symbol* name = nullptr;  // null if unnamed
  const Symbol* version = nullptr;
  const Symbol* location = nullptr;
  Loader* loader = nullptr;
  Ref* objectCell = nullptr;  // the java.lang.Module; holds null for java.base until the library defines it
  bool isOpen = false;
  bool readsAllUnnamed = false;
  ArenaTable<Module> reads;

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
  ArenaTable<Module> exportedTo;

  uint32_t tableHash() const { return name->hash; }
};

// A class loader's metadata, which all lies in the loader's own arena.
struct Loader {
  static Loader& boot();
  static Loader& create();
  static void forEach(FunctionRef<void(Loader&)> visit);

  // Gives a new loader its arena and its unnamed module.
  void initialize(Arena& ownArena);

  // Metadata and generated code refer to an object only through a cell, which the collector updates.
  Ref* newCell(Object* object);
  void forEachCell(FunctionRef<void(Ref&)> visit);

  // Among the classes that this loader defined or initiated. Takes no lock.
  Class* findClass(const Symbol* name) const;
  Class* findClass(std::string_view name) const;
  // Every class that it defined, hidden and array classes too.
  void addDefinedClass(Class& defined);
  void forEachDefinedClass(FunctionRef<void(Class&)> visit) const;

  bool isBoot() const { return objectCell == nullptr; }
  Object* object() const { return isBoot() ? nullptr : decode(*objectCell); }

  struct CellBlock;
  struct ClassLink;

  Arena* arena = nullptr;
  Ref* objectCell = nullptr;
  Module* unnamedModule = nullptr;
  ArenaTable<Class> classes;
  ArenaTable<Package> packages;
  ArenaTable<StickyError> stickyErrors;
  Published<CellBlock*> cells;
  Published<ClassLink*> definedClasses;
  Published<Loader*> next;
};

}  // namespace shunt
