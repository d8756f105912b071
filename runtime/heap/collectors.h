#pragma once

#include "runtime/heap/references.h"

// Both run at a safepoint, after the allocation buffers have been taken back, and leave eden empty.
namespace shunt {

// Copies the live young objects to the empty survivor space, or promotes them.
void collectYoungGeneration(SoftPolicy softPolicy);

// Slides all live objects to the bottom of the old space.
void collectAllGenerations(SoftPolicy softPolicy);

}  // namespace shunt
