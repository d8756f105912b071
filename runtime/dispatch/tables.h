#pragma once

#include <cstdint>
#include <span>

#include "runtime/model/class.h"
#include "runtime/support/arena.h"

// Building a class's dispatch tables, in two steps because the vtable trails the Class. Neither fails, takes a lock
// other than the arena's, or reaches a safepoint.
namespace shunt {

// Before the Class is allocated: sets each method's tableIndex, and returns the length of the vtable. It reads only
// the name, descriptor and access of `methods`. `super` is null for Object and for a primitive type.
uint32_t assignTableIndices(const Class* super, const Package* package, AccessFlags access, std::span<Method> methods);

// Before the Class is published: fills its vtable, itable, display, depth, hash and supertypes. It reads id, access,
// shape, component, package, super, directInterfaces, vtableLength, and the methods with their holder.
void buildTables(Class& klass, Arena& arena);

// As the Class is published: sets isOverridden in the methods whose place in the vtable it gives to another.
void markOverriddenMethods(Class& klass);

}  // namespace shunt
