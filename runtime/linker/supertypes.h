#pragma once

#include <vector>

#include "runtime/classfile/class_file.h"
#include "runtime/model/class.h"
#include "runtime/threads/thread.h"

namespace shunt {

// Loads the direct supertypes of a draft that has its name, loader, package and access flags, and checks that it may
// derive from them (JVMS 5.3.5). Sets its superclass, and returns its interfaces. Throws JavaThrow.
// A trusted class is not searched for overrides of final methods.
std::vector<Class*> loadSupertypes(Thread& thread, Class& draft, const ClassFile& file, bool isTrusted);

}  // namespace shunt
