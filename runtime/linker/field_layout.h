#pragma once

#include <cstdint>
#include <span>

#include "runtime/model/class.h"

namespace shunt {

// Places the instance fields after the superclass's, and sets fieldsEnd, instanceSize and referenceOffsets. The
// `contended` ones go last, between paddings, so that they share no cache line with other fields or objects.
void layOutInstanceFields(Class& klass, std::span<const Field* const> contended, Arena& arena);

// Places the static fields in the mirror from `start` on, and sets mirrorSize and the run of static references.
void layOutStaticFields(Class& klass, uint32_t start);

}  // namespace shunt
