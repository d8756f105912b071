#include "runtime/model/loader.h"

#include <algorithm>
#include <mutex>

#include "runtime/model/metadata_roots.h"

namespace shunt {

struct Loader::CellBlock {
  CellBlock* previous = nullptr;
  std::span<Ref> cells;
  Published<uint32_t> usedCount;
};

struct Loader::ClassLink {
  Class* klass;
  ClassLink* previous;
};

namespace {

// Most loaders define one small class, so blocks start small and double.
constexpr size_t kFirstCellBlockSize = 8;
constexpr size_t kLargestCellBlockSize = 1024;

// Serialises the writers of the three lists: loaders, cells and defined classes.
std::mutex listMutex;

}  // namespace

Loader& Loader::boot() {
  return MetadataRoots::get().bootLoader;
}

Loader& Loader::create() {
  Loader& head = boot();
  Arena& arena = Arena::create();
  Loader& loader = *arena.make<Loader>();
  loader.initialize(arena);
  loader.objectCell = loader.newCell(nullptr);

  const std::scoped_lock lock(listMutex);
  loader.next.set(head.next.get());
  head.next.set(&loader);
  return loader;
}

void Loader::initialize(Arena& ownArena) {
  arena = &ownArena;
  unnamedModule = arena->make<Module>();
  unnamedModule->loader = this;
  unnamedModule->objectCell = newCell(nullptr);
}

void Loader::forEach(FunctionRef<void(Loader&)> visit) {
  for (Loader* loader = &boot(); loader != nullptr; loader = loader->next.get()) {
    visit(*loader);
  }
}

Ref* Loader::newCell(Object* object) {
  const std::scoped_lock lock(listMutex);
  CellBlock* block = cells.get();
  if (block == nullptr || block->usedCount.get() == block->cells.size()) {
    const size_t size = block == nullptr ? kFirstCellBlockSize : 2 * block->cells.size();
    CellBlock* previous = block;
    block = arena->make<CellBlock>();
    block->previous = previous;
    block->cells = arena->makeArray<Ref>(std::min(size, kLargestCellBlockSize));
    cells.set(block);
  }
  const uint32_t index = block->usedCount.get();
  block->cells[index] = encode(object);
  block->usedCount.set(index + 1);
  return &block->cells[index];
}

void Loader::forEachCell(FunctionRef<void(Ref&)> visit) {
  for (CellBlock* block = cells.get(); block != nullptr; block = block->previous) {
    for (Ref& cell : block->cells.first(block->usedCount.get())) {
      visit(cell);
    }
  }
}

Class* Loader::findClass(const Symbol* name) const {
  return classes.find(name->hash, [name](const Class& klass) { return klass.name == name; });
}

Class* Loader::findClass(std::string_view name) const {
  const Symbol* symbol = Symbol::find(name);
  return symbol == nullptr ? nullptr : findClass(symbol);
}

void Loader::addDefinedClass(Class& defined) {
  const std::scoped_lock lock(listMutex);
  definedClasses.set(arena->make<ClassLink>(ClassLink{.klass = &defined, .previous = definedClasses.get()}));
}

void Loader::forEachDefinedClass(FunctionRef<void(Class&)> visit) const {
  for (const ClassLink* link = definedClasses.get(); link != nullptr; link = link->previous) {
    visit(*link->klass);
  }
}

}  // namespace shunt
