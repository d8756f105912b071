#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/model/loader.h"

namespace shunt {

struct FreeClassId;

// The one record, in the permanent arena, from which all other metadata is reached.
struct MetadataRoots {
  static MetadataRoots& get();

  ArenaTable<const Symbol> symbols;
  Loader bootLoader;  // heads the list of realms
  Module javaBase;
  std::array<Class*, static_cast<size_t>(BasicType::Reference)> primitiveClasses{};
  uint32_t classCount = 0;  // an upper bound of their ids
  FreeClassId* freeClassIds = nullptr;
  uint32_t hiddenClassCount = 0;
};

}  // namespace shunt
