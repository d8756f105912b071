#include "runtime/model/metadata_roots.h"

namespace shunt {
namespace {

// Booting interns about 25,000 symbols.
constexpr size_t kFirstSymbolCapacity = size_t{1} << 16;

MetadataRoots& createRoots() {
  Arena& arena = Arena::permanent();
  MetadataRoots& roots = *arena.make<MetadataRoots>();
  roots.symbols.reserve(arena, kFirstSymbolCapacity);
  roots.bootLoader.initialize(arena);
  roots.javaBase.loader = &roots.bootLoader;
  roots.javaBase.objectCell = roots.bootLoader.newCell(nullptr);
  return roots;
}

}  // namespace

MetadataRoots& MetadataRoots::get() {
  static MetadataRoots& roots = createRoots();
  return roots;
}

}  // namespace shunt
