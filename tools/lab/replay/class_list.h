#pragma once

#include <algorithm>
#include <vector>

#include "tools/lab/replay/policy.h"

namespace shunt::lab::replay {

// Tests a cache's classes from the front, as generated code does. A hit is at index `compares - 1`.
inline Lookup scan(const std::vector<uint32_t>& classes, uint32_t receiver) {
  const auto found = std::ranges::find(classes, receiver);
  if (found == classes.end()) {
    return {Served::Miss, classes.size()};
  }
  return {Served::Hit, static_cast<size_t>(found - classes.begin()) + 1};
}

}  // namespace shunt::lab::replay
