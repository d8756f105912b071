#pragma once

#include "runtime/heap/crew.h"
#include "runtime/heap/references.h"

// Both run at a safepoint, after the allocation buffers have been taken back, and leave eden empty.
namespace shunt {

// Copies the live young objects to the empty survivor space, or promotes those that have survived so often.
void collectYoungGeneration(SoftPolicy softPolicy, uint32_t promotionAge, Help help);

// Slides all live objects to the bottom of the old space.
void collectAllGenerations(SoftPolicy softPolicy, Help help);

}  // namespace shunt
