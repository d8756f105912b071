#pragma once

#include <cstdint>

#include "runtime/model/class.h"

namespace shunt {

// Places the instance fields after the superclass's, and sets fieldsEnd, instanceSize and referenceOffsets.
void layOutInstanceFields(Class& klass, Arena& arena);

// Places the static fields in the mirror from `start` on, and sets mirrorSize and the run of static references.
void layOutStaticFields(Class& klass, uint32_t start);

}  // namespace shunt
