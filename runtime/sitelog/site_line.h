#pragma once

#include "runtime/sitelog/sites.h"

namespace shunt::sitelog {

// The site has its description, and all of its counts.
JsonObject siteLine(const Site& site, uint64_t sliceWidth);

}  // namespace shunt::sitelog
