#pragma once

#include "jit/ir/node.h"

namespace shunt::jit {

// The array in which a valueOf looks before it allocates, for the values from `lowest` on.
struct BoxCache {
  const Ref* cell;
  int32_t lowest;
  int32_t size;
  VirtualLayout::Part value;
};

}  // namespace shunt::jit
