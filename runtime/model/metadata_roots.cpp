#include "runtime/model/metadata_roots.h"

#include "runtime/support/snapshot_state.h"

namespace shunt {
namespace {

// Booting interns about 25,000 symbols.
constexpr size_t kFirstSymbolCapacity = size_t{1} << 16;

SHUNT_SNAPSHOT_STATE MetadataRoots* theRoots = nullptr;

MetadataRoots& createRoots() {
  Arena& arena = Arena::permanent();
  MetadataRoots& roots = *arena.make<MetadataRoots>();
  roots.symbols.reserve(arena, kFirstSymbolCapacity);
  roots.bootLoader.initialize(arena);
  roots.bootLoader.namedModules = &roots.javaBase;
  roots.javaBase.loader = &roots.bootLoader;
  roots.javaBase.objectCell = roots.bootLoader.newCell(nullptr);
  return roots;
}

}  // namespace

// The first call comes before there is a second thread.
MetadataRoots& MetadataRoots::get() {
  if (theRoots == nullptr) [[unlikely]] {
    theRoots = &createRoots();
  }
  return *theRoots;
}

}  // namespace shunt
