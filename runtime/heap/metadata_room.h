#pragma once

#include <cstddef>

#include "runtime/model/class.h"
#include "runtime/support/function_ref.h"
#include "runtime/threads/thread.h"

// Allocating metadata cannot fail, since much of it happens where nothing can be thrown. Instead there is a limit well
// short of the range's end. It is tested where metadata is made in bulk: before a class is defined, and before a method
// first runs or is compiled. Methods and the library's classes may go further, so that a program can handle the error.
namespace shunt {

// For all metadata together: the range less its reserve, or what -XX:MaxMetaspaceSize leads to.
size_t metadataLimit();
// Any thread may ask.
bool hasRoomForClass(const Loader& loader);
bool hasRoomForMethod(const Method& method);

// Collects if mortal realms have grown enough since the last time to make it worth looking for dead ones.
void collectIfMetadataHasGrown(Thread& thread);
// Collects ever harder until `hasRoom` holds. Returns whether it does.
bool unloadClassesUntil(Thread& thread, FunctionRef<bool()> hasRoom);

// What the VM starts with does not count towards -XX:MaxMetaspaceSize.
void noteMetadataAtBoot();
// After each full collection.
void setMetadataThreshold(size_t liveHeapBytes);

}  // namespace shunt
