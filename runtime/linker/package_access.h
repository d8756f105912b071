#pragma once

#include "runtime/model/class.h"
#include "runtime/threads/thread.h"

// A security manager may keep code from naming the classes of some packages.
namespace shunt {

// False only if checkPackageAccess would do nothing. Reads no object, so any thread may ask.
bool mayRestrictPackages(const Class& accessor);

// For a class that `loader` has found on behalf of `accessor`. Runs Java, and throws JavaThrow.
void checkPackageAccess(Thread& thread, const Loader& loader, const Class& accessor, const Class& target);

}  // namespace shunt
