#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/model/loader.h"

namespace shunt {

// The one record, in the permanent arena, from which all other metadata is reached.
struct MetadataRoots {
  static MetadataRoots& get();

  ArenaTable<const Symbol> symbols;
  Loader bootLoader;  // heads the list of loaders
  Module javaBase;
  std::array<Class*, static_cast<size_t>(BasicType::Reference)> primitiveClasses{};
  uint32_t classCount = 0;
  uint32_t hiddenClassCount = 0;
};

}  // namespace shunt
