#pragma once

#include <cstdint>

namespace shunt {

// The call sites of all translated methods, by state.
struct SiteCensus {
  uint64_t unlinked = 0;  // never run
  uint64_t direct = 0;
  uint64_t uncached = 0;  // dispatches on a receiver, and has nothing in its cache
  uint64_t monomorphic = 0;
  uint64_t polymorphic = 0;
  uint64_t megamorphic = 0;
};

SiteCensus takeSiteCensus();

}  // namespace shunt
