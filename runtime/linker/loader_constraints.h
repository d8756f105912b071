#pragma once

#include <string_view>

#include "runtime/model/loader.h"
#include "runtime/threads/thread.h"

// Loader constraints (JVMS 5.3.4). The verifier knows classes by name, so where values pass between the classes of two
// loaders, both must mean one class by each name in the descriptor. A constraint says so without loading anything.
// All that take a thread throw a LinkageError.
namespace shunt {

// For a class that has resolved a member.
void imposeConstraints(Thread& thread, const Class& referrer, const Field& field);
void imposeConstraints(Thread& thread, const Class& referrer, const Method& method);
// Whether that would neither add a constraint nor fail. Any thread may ask.
bool areConstraintsImposed(const Class& referrer, const Class& holder, std::string_view descriptor);

// For the methods that a class overrides, and those that it selects for its interfaces (JVMS 5.4.2).
void imposeOverridingConstraints(Thread& thread, Class& klass);

// Settles what the class's name means to `loader`, and to the loaders that must agree with it. If it means another
// class already, returns that. The caller holds loaderTableMutex until it has entered the class in the loader's table.
const Class* settleName(const Loader& loader, const Class& klass);
[[noreturn]] void throwNameConflict(Thread& thread, const Loader& loader, const Class& rival);

}  // namespace shunt
