#pragma once

#include <string_view>

#include "runtime/model/loader.h"
#include "runtime/threads/thread.h"

// A dormant class is one of the JDK's that a snapshot holds ready-built. It has no mirror and is in no loader's table,
// so neither the program nor hierarchy analysis knows of it until it is asked for.
namespace shunt {

// Whether the package belongs to a module of the JDK's image, in one of the three built-in loaders.
bool isFromImage(const Package& package);

// For the making of a snapshot, on its one thread: the loaded or dormant class of this name, which is built if there is
// neither. Null if the image lacks it.
Class* prebuildClass(std::string_view name);

// Loads the loader's dormant class of this name. Null if it has none, and the class must be loaded in the usual way.
// Throws JavaThrow.
Class* wakeDormantClass(Thread& thread, Loader& loader, std::string_view name);

}  // namespace shunt
