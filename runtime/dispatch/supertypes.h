#pragma once

#include "runtime/model/class.h"
#include "runtime/support/arena.h"

namespace shunt {

// Fills what subtype tests read: the display, the depth, the hash and the table of supertypes. The itable is complete.
void buildSupertypes(Class& klass, Arena& arena);

}  // namespace shunt
