#pragma once

#include <string_view>
#include <vector>

#include "runtime/model/class.h"
#include "runtime/threads/thread.h"

// Finding a class by a name as people type it: Child, p.Outer.Inner, p/Outer$Inner.class, int[].
// Both throw std::runtime_error, with a message for the user.
namespace shunt::explain {

// Loads it through the application's loader, if that finds it, and links it. It runs no static initialiser.
void loadNamedClass(Thread& thread, std::string_view name);

// There are several only if several loaders have defined that name. `advice` ends the message if there is none.
std::vector<Class*> findLoadedClasses(std::string_view name, std::string_view advice);

}  // namespace shunt::explain
