#pragma once

#include <cstddef>
#include <span>

#include "runtime/model/object.h"

// The heap of a start-up snapshot, which is the bottom of the old space.
namespace shunt {

struct HeapImage {
  AddressRange objects;
  std::span<const Ref> cardOwners;
};

// Right after a full collection.
HeapImage captureHeapImage();

bool hasRoomForImage(size_t size);
// The heap is new, and the objects are in their place.
void adoptHeapImage(size_t size, std::span<const Ref> cardOwners);

}  // namespace shunt
