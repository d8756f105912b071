#include "runtime/model/loader.h"

#include "runtime/model/metadata_roots.h"

namespace shunt {

Loader& Loader::boot() {
  return MetadataRoots::get().bootLoader;
}

Loader& Loader::create(LoaderKind kind, Lifetime lifetime) {
  boot();
  Arena& arena = Arena::create(lifetime);
  Loader& loader = *arena.make<Loader>();
  loader.initialize(arena);
  loader.kind = kind;
  loader.objectCell = loader.newCell(nullptr);
  loader.addToList();
  return loader;
}

void Loader::initialize(Arena& ownArena) {
  bindTo(ownArena);
  unnamedModule = arena->make<Module>();
  unnamedModule->loader = this;
  unnamedModule->objectCell = newCell(nullptr);
}

void Loader::forEach(FunctionRef<void(Loader&)> visit) {
  Realm::forEach([&](Realm& realm) {
    if (realm.host == nullptr) {
      visit(static_cast<Loader&>(realm));
    }
  });
}

Class* Loader::findClass(const Symbol* name) const {
  return classes.find(name->hash, [name](const Class& klass) { return klass.name == name; });
}

Class* Loader::findClass(std::string_view name) const {
  const Symbol* symbol = Symbol::find(name);
  return symbol == nullptr ? nullptr : findClass(symbol);
}

}  // namespace shunt
