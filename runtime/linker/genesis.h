#pragma once

#include <span>
#include <string>

#include "runtime/support/command_line.h"
#include "runtime/threads/thread.h"

namespace shunt {

// Makes the boot loader, the primitive types and their arrays, and the known:: classes, each with its mirror. Needs the
// heap, and runs no Java. The last two arguments are as CommandLine has them. Throws std::runtime_error, naming the
// cause, if the class library cannot be read.
void createFirstClasses(Thread& thread, const std::string& javaHome, const std::string& bootClassPathAppend,
                        std::span<const ModulePatch> modulePatches);

}  // namespace shunt
