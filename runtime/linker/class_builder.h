#pragma once

#include "runtime/classfile/class_file.h"
#include "runtime/model/loader.h"

// Making the metadata of a class in its realm's arena. Nothing here fails or reaches a safepoint.
namespace shunt {

// A Class that is not yet in an arena is a draft; it starts as `Class()`, whose padding is zero. This moves one there,
// with room for its vtable, and gives it an id, a mirror cell and its dispatch tables. The draft's members and
// interfaces are in the arena already.
Class& completeDraft(const Class& draft);

// The draft has the name, loader, package, access flags and supertypes, which have been checked. The result has all
// but its static fields' offsets and its mirror, and points to nothing of the file's.
Class& buildClass(Class draft, const ClassFile& file);

}  // namespace shunt
